#include "cli/bench/race.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "cli/bench/chain.h"
#include "cli/bench/noise.h"
#include "cli/show/progress.h"
#include "ops/core/clock.h"
#include "ops/source/mandel.h"

/* One entrant, planned and allocated for the present input. */
typedef struct {
    Backend cpu;
    Chain chain;
    TimedStage timed;
} Trial;

Panel *add_panel(Bench *bench, Axis axis, const char *format, ...) {
    Panel *panel = &bench->results.panels[bench->results.count++];
    *panel = (Panel){.study = bench->study, .axis = axis};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(panel->title, sizeof panel->title, format, arguments);
    va_end(arguments);
    size_t used = strlen(panel->title);
    if (bench->options[0]) snprintf(panel->title + used, sizeof panel->title - used, ";%s", bench->options);
    return panel;
}

Status race_set_input(Bench *bench, Shape shape, Error *error) {
    bench->shape = shape;
    TRY(buffer_reserve(&bench->input, image_bytes(&shape), error));
    fill_noise(&shape, 1, bench->input.data);
    return STATUS_OK;
}

static Status run_once(const Bench *bench, TimedStage *timed, Error *error) {
    TRY(timed_stage_upload(timed, bench->input.data, error));
    TRY(timed_stage_run(timed, error));
    return timed_stage_wait(timed, error);
}

static Status open_trial(const Bench *bench, Entrant entrant, Trial *trial, Error *error) {
    char text[256];
    snprintf(text, sizeof text, "%s%s %s", bench->op, bench->options, entrant.options);
    bool as_ints = bench->shape.type == SAMPLE_I32 && !bench->shape.is_list;
    Shape shape = as_ints ? picture_shape(bench->shape.width, bench->shape.height, 1, 255) : bench->shape;
    TRY(chain_open(&trial->chain, text, &shape, error));
    Plan *plan = &trial->chain.plan;
    if (as_ints) plan->stages[0].in.type = plan->stages[0].out.type = plan->shape.type = SAMPLE_I32;
    trial->cpu = cpu_backend(entrant.venue == ON_ONE_CORE_SCALAR ? ISA_PLAIN : bench->isa);
    TRY(timed_stage_open(&trial->timed, entrant.venue < ON_CPU ? bench->gpu : &trial->cpu,
                         entrant.venue == ON_CPU ? bench->threads : 1, error));
    return timed_stage_prepare(&trial->timed, plan, error);
}

static void close_trial(Trial *trial) {
    timed_stage_close(&trial->timed);
    chain_close(&trial->chain);
}

Status race_set_op(Bench *bench, const char *op, Error *error) {
    snprintf(bench->op, sizeof bench->op, "%s", op);
    Trial trial = {0};
    Status status = open_trial(bench, (Entrant){"", "", ON_CPU}, &trial, error);
    if (status == STATUS_OK) status = run_once(bench, &trial.timed, error);
    if (status == STATUS_OK) {
        bench->expected_bytes = timed_stage_result_bytes(&trial.timed);
        buffer_free(&bench->expected);
        bench->expected = trial.timed.out;
        trial.timed.out.data = NULL;
    }
    close_trial(&trial);
    return status;
}

/* The scratch buffer's size is known from a run before, so that it too counts as allocation. */
static Status travel(Bench *bench, const TimedStage *warm, TimedStage *timed, double *ms, Error *error) {
    double start = clock_ms();
    TRY(timed_stage_prepare(timed, warm->plan, error));
    if (warm->worker.scratch.data)
        TRY(buffer_reserve(&timed->worker.scratch, warm->worker.scratch.capacity, error));
    ms[TRIP_ALLOCATE] = clock_lap(&start);
    TRY(timed_stage_upload(timed, bench->input.data, error));
    ms[TRIP_UPLOAD] = clock_lap(&start);
    TRY(bench->gpu->run(bench->gpu, &timed->band, error));
    TRY(timed_stage_wait(timed, error));
    ms[TRIP_KERNEL] = clock_lap(&start);
    TRY(timed_stage_download(timed, &bench->actual, error));
    ms[TRIP_DOWNLOAD] = clock_lap(&start);
    return STATUS_OK;
}

static Status take_trip(Bench *bench, const TimedStage *warm, double *ms, Error *error) {
    const Stage *stage = warm->band.stage;
    if (stage->op == &mandel_op && ((const MandelParams *)stage->params)->method.index)
        return cuda_mandel_trip(stage, all_rows(&stage->out), (int32_t *)bench->actual.data, ms, error);
    TimedStage timed;
    Status status = timed_stage_open(&timed, bench->gpu, 1, error);
    if (status == STATUS_OK) status = travel(bench, warm, &timed, ms, error);
    double start = clock_ms();
    timed_stage_close(&timed);
    ms[TRIP_FREE] = clock_lap(&start);
    return status;
}

static Status measure_trips(Bench *bench, const TimedStage *warm, int runs, Row *row, Error *error) {
    double totals[MAX_RUNS] = {0}, phases[TRIP_PHASES][MAX_RUNS];
    for (int run = 0; run < runs; run++) {
        double ms[TRIP_PHASES] = {0};
        TRY(take_trip(bench, warm, ms, error));
        for (int phase = 0; phase < TRIP_PHASES; phase++)
            totals[run] += phases[phase][run] = ms[phase];
    }
    row->time = summarise(totals, runs);
    row->has_phases = true;
    for (int phase = 0; phase < TRIP_PHASES; phase++)
        row->phases[phase] = summarise(phases[phase], runs).median;
    return STATUS_OK;
}

static Status check_and_time(Bench *bench, TimedStage *timed, Venue venue, Row *row, Error *error) {
    enum { PATIENCE_MS = 500 };
    double start = clock_ms();
    TRY(run_once(bench, timed, error));
    double first_ms = clock_ms() - start;
    int64_t size = timed_stage_result_bytes(timed);
    TRY(timed_stage_download(timed, &bench->actual, error));
    if (bench->judge)
        TRY(bench->judge(bench, row, error));
    else if (size != bench->expected_bytes ||
             memcmp(bench->actual.data, bench->expected.data, (size_t)size) != 0)
        return FAIL(error, "its result differs from the CPU's");

    const Stage *stage = timed->band.stage;
    if (stage->op != &mandel_op) row->bytes = size + (timed->band.in ? image_bytes(&stage->in) : 0);
    int runs = (int)fmax(3, fmin(PATIENCE_MS / first_ms, bench->quick ? 3 : 11)) | 1;
    if (venue == ON_GPU_AS_TRIP) return measure_trips(bench, timed, runs, row, error);
    return timed_stage_measure(timed, timed_stage_run, timed, runs, &row->time, error);
}

Status race(Bench *bench, Entrant entrant, Panel *panel, int64_t x, Error *error) {
    bool on_gpu = entrant.venue < ON_CPU;
    if (on_gpu && !bench->gpu) return STATUS_OK;
    status_line_show("%s: %s %s", panel->study, entrant.name, x_label(panel->axis, x).text);
    Row *row = &panel->rows[panel->count++];
    *row = (Row){.method = entrant.name, .x = x, .on_gpu = on_gpu};
    Trial trial = {0};
    Status status = open_trial(bench, entrant, &trial, error);
    if (status == STATUS_OK) status = check_and_time(bench, &trial.timed, entrant.venue, row, error);
    close_trial(&trial);
    if (status != STATUS_OK) error_set(error, "%s, %s: %s", bench->op, entrant.name, error->cause);
    return status;
}

Status race_with_value(Bench *bench, Entrant entrant, Panel *panel, int64_t x, Error *error) {
    char options[64];
    snprintf(options, sizeof options, "%s --%s %" PRId64, entrant.options, axis_names[panel->axis], x);
    entrant.options = options;
    return race(bench, entrant, panel, x, error);
}

Status race_all(Bench *bench, const Entrant *entrants, Panel *panel, int64_t x, Error *error) {
    for (; entrants->name; entrants++)
        TRY(race(bench, *entrants, panel, x, error));
    return STATUS_OK;
}
