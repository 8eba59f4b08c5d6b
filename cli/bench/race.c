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

typedef struct {
    Backend cpu;
    Chain chain;
    Rig rig;
} Lane;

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

static Status run_once(const Bench *bench, Rig *rig, Error *error) {
    TRY(rig_upload(rig, bench->input.data, error));
    TRY(rig_run(rig, error));
    return rig_wait(rig, error);
}

static Status open_lane(const Bench *bench, Entrant entrant, Lane *lane, Error *error) {
    char text[256];
    snprintf(text, sizeof text, "%s%s %s", bench->op, bench->options, entrant.options);
    bool as_ints = bench->shape.type == SAMPLE_I32 && !bench->shape.is_list;
    Shape shape = as_ints ? picture_shape(bench->shape.width, bench->shape.height, 1, 255) : bench->shape;
    TRY(chain_open(&lane->chain, text, &shape, error));
    Plan *plan = &lane->chain.plan;
    if (as_ints) plan->stages[0].in.type = plan->stages[0].out.type = plan->shape.type = SAMPLE_I32;
    lane->cpu = cpu_backend(entrant.venue == ON_ONE_CORE_SCALAR ? ISA_PLAIN : bench->isa);
    TRY(rig_open(&lane->rig, entrant.venue < ON_CPU ? bench->gpu : &lane->cpu,
                 entrant.venue == ON_CPU ? bench->threads : 1, error));
    return rig_prepare(&lane->rig, plan, error);
}

static void close_lane(Lane *lane) {
    rig_close(&lane->rig);
    chain_close(&lane->chain);
}

Status race_set_op(Bench *bench, const char *op, Error *error) {
    snprintf(bench->op, sizeof bench->op, "%s", op);
    Lane lane = {0};
    Status status = open_lane(bench, (Entrant){"", "", ON_CPU}, &lane, error);
    if (status == STATUS_OK) status = run_once(bench, &lane.rig, error);
    if (status == STATUS_OK) {
        bench->expected_bytes = rig_result_bytes(&lane.rig);
        buffer_free(&bench->expected);
        bench->expected = lane.rig.out;
        lane.rig.out.data = NULL;
    }
    close_lane(&lane);
    return status;
}

/* The scratch buffer's size is known from a run before, so that it too counts as allocation. */
static Status travel(Bench *bench, const Rig *warm, Rig *rig, double *ms, Error *error) {
    double start = clock_ms();
    TRY(rig_prepare(rig, warm->plan, error));
    if (warm->worker.scratch.data)
        TRY(buffer_reserve(&rig->worker.scratch, warm->worker.scratch.capacity, error));
    ms[TRIP_ALLOCATE] = clock_lap(&start);
    TRY(rig_upload(rig, bench->input.data, error));
    ms[TRIP_UPLOAD] = clock_lap(&start);
    TRY(bench->gpu->run(bench->gpu, &rig->band, error));
    TRY(rig_wait(rig, error));
    ms[TRIP_KERNEL] = clock_lap(&start);
    TRY(rig_download(rig, &bench->actual, error));
    ms[TRIP_DOWNLOAD] = clock_lap(&start);
    return STATUS_OK;
}

static Status take_trip(Bench *bench, const Rig *warm, double *ms, Error *error) {
    const Stage *stage = warm->band.stage;
    if (stage->op == &mandel_op && ((const MandelParams *)stage->params)->method.index)
        return cuda_mandel_trip(stage, all_rows(&stage->out), (int32_t *)bench->actual.data, ms, error);
    Rig rig;
    Status status = rig_open(&rig, bench->gpu, 1, error);
    if (status == STATUS_OK) status = travel(bench, warm, &rig, ms, error);
    double start = clock_ms();
    rig_close(&rig);
    ms[TRIP_FREE] = clock_lap(&start);
    return status;
}

static Status measure_trips(Bench *bench, const Rig *warm, int runs, Row *row, Error *error) {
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

static Status check_and_time(Bench *bench, Rig *rig, Venue venue, Row *row, Error *error) {
    enum { PATIENCE_MS = 500 };
    double start = clock_ms();
    TRY(run_once(bench, rig, error));
    double first_ms = clock_ms() - start;
    int64_t size = rig_result_bytes(rig);
    TRY(rig_download(rig, &bench->actual, error));
    if (bench->judge)
        TRY(bench->judge(bench, row, error));
    else if (size != bench->expected_bytes ||
             memcmp(bench->actual.data, bench->expected.data, (size_t)size) != 0)
        return FAIL(error, "its result differs from the CPU's");

    const Stage *stage = rig->band.stage;
    if (stage->op != &mandel_op) row->bytes = size + (rig->band.in ? image_bytes(&stage->in) : 0);
    int runs = (int)fmax(3, fmin(PATIENCE_MS / first_ms, bench->quick ? 3 : 11)) | 1;
    if (venue == ON_GPU_AS_TRIP) return measure_trips(bench, rig, runs, row, error);
    return rig_measure(rig, rig_run, rig, runs, &row->time, error);
}

Status race(Bench *bench, Entrant entrant, Panel *panel, int64_t x, Error *error) {
    bool on_gpu = entrant.venue < ON_CPU;
    if (on_gpu && !bench->gpu) return STATUS_OK;
    status_line_show("%s: %s %s", panel->study, entrant.name, x_label(panel->axis, x).text);
    Row *row = &panel->rows[panel->count++];
    *row = (Row){.method = entrant.name, .x = x, .on_gpu = on_gpu};
    Lane lane = {0};
    Status status = open_lane(bench, entrant, &lane, error);
    if (status == STATUS_OK) status = check_and_time(bench, &lane.rig, entrant.venue, row, error);
    close_lane(&lane);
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
