/* gpuimg bench */
#include <stdio.h>
#include <string.h>

#include "cli/bench/chart.h"
#include "cli/bench/studies.h"
#include "cli/native/help.h"
#include "cli/run/settings.h"
#include "cli/show/progress.h"
#include "cli/show/report.h"
#include "formats/io/output.h"
#include "ops/core/clock.h"

static const char *const study_names[] = {"all",  "mandel",  "sum",  "scan",    "compact",
                                          "sort", "reflect", "init", "enlarge", NULL};
static Status (*const studies[])(Bench *, Error *) = {NULL,          study_mandel,  study_sum,
                                                      study_scan,    study_compact, study_sort,
                                                      study_reflect, study_init,    study_enlarge};

enum { FULL_LENGTH = 1 << 28, QUICK_LENGTH = 1 << 20, BYTES_FOR_AN_ELEMENT = 40 };

typedef struct {
    Settings settings;
    int study;
    bool quick;
    int64_t max_length;
    const char *svg;
    StudyChoices chosen;
} Request;

#define FIELD(name) .offset = offsetof(Request, name)

static const Option options[] = {
    {.value = "STUDY",
     .parse = parse_choice,
     FIELD(study),
     .choices = study_names,
     .help = "mandel, sum, scan, compact, sort, reflect, init or enlarge (default: all)"},
    {"quick", FIELD(quick), .help = "small sizes and few runs"},
    {"max-length", 0, "N", parse_integer, FIELD(max_length), 1024, FULL_LENGTH,
     .help = "leave out sizes of more than N samples"},
    {"view", 'v', "N", parse_integer, FIELD(chosen.view), 1, 2, .help = "mandel: only this view"},
    {"iter", 'i', "N", parse_integer, FIELD(chosen.iterations), 1, 2000000000,
     .help = "mandel: only this limit of iterations"},
    {"block", 0, "N", parse_integer, FIELD(chosen.block), 32, 1024,
     .help = "mandel, scan, compact, sort: threads in a block of the textbook kernels"},
    {"bits", 0, "N", parse_integer, FIELD(chosen.bits), 1, 32,
     .help = "sort: use only the lowest N bits of the keys"},
    {"json", FIELD(settings.json), .help = "print one JSON object a row"},
    {"svg", 0, "FILE", parse_text, FIELD(svg), .help = "also draw the charts"},
    {"cpu", FIELD(settings.cpu), .help = "run only the CPU's rows"},
    {"gpu", FIELD(settings.gpu), .help = "exit with status 3 if there is no usable GPU"},
    {"threads", 0, "N", parse_integer, FIELD(settings.threads), 1, 1024, .help = "for the CPU's rows"},
    {"help", FIELD(settings.help), .help = "print this help"},
    {0},
};

/* `takers` names the studies that have the option. */
static Status check_choice(const Request *request, const char *option, int64_t value, const char *takers,
                           Error *error) {
    if (value == 0 || strstr(takers, study_names[request->study])) return STATUS_OK;
    return FAIL_USAGE(error, "--%s needs the study %s", option, takers);
}

static Status take_choices(Bench *bench, const Request *request, Error *error) {
    StudyChoices chosen = bench->chosen = request->chosen;
    TRY(check_choice(request, "view", chosen.view, "mandel", error));
    TRY(check_choice(request, "iter", chosen.iterations, "mandel", error));
    TRY(check_choice(request, "block", chosen.block, "mandel, scan, compact or sort", error));
    TRY(check_choice(request, "bits", chosen.bits, "sort", error));
    int used =
        chosen.block ? snprintf(bench->options, sizeof bench->options, " --block %d", (int)chosen.block) : 0;
    if (chosen.bits)
        snprintf(bench->options + used, sizeof bench->options - (size_t)used, " --bits %d", (int)chosen.bits);
    return STATUS_OK;
}

/* Lowers `memory` to the card's. */
static Status open_gpu(Bench *bench, int64_t *memory, Error *error) {
    static Backend gpu;
    double start = clock_ms();
    cuda_prepare(1);
    TRY(cuda_open_backend(&gpu, error));
    bench->start_up_ms = clock_ms() - start;
    CudaCard card;
    TRY(cuda_check_card(0, &card, error));
    *memory = min64(*memory, card.memory_bytes);
    TimedStage timed;
    Status status = timed_stage_open(&timed, &gpu, 1, error);
    if (status == STATUS_OK)
        status = timed_stage_copy_rate(&timed, min64(*memory / 16, 256 * bench->max_length),
                                       &bench->results.copy_rate, error);
    timed_stage_close(&timed);
    if (status == STATUS_OK) bench->gpu = &gpu;
    return status;
}

static Status open_bench(Bench *bench, const Request *request, Error *error) {
    const Settings *settings = &request->settings;
    bench->isa = (Isa)settings->isa;
    bench->threads = (int)settings->threads;
    bench->quick = request->quick;
    bench->max_length = min64(request->max_length, request->quick ? QUICK_LENGTH : FULL_LENGTH);
    bench->input.memory = bench->expected.memory = bench->actual.memory = &host_memory;
    int64_t memory = host_memory_bytes(), wanted = bench->max_length;
    error_set(error, "the CPU was asked for");
    Status status = settings->device == DEVICE_CPU ? STATUS_NO_GPU : open_gpu(bench, &memory, error);
    if (status != STATUS_OK && settings->device == DEVICE_GPU) return status;
    if (status != STATUS_OK) fprintf(stderr, "gpuimg: the GPU's rows are left out: %s\n", error->cause);
    while (bench->max_length * BYTES_FOR_AN_ELEMENT > memory)
        bench->max_length /= 2;
    if (bench->max_length < wanted)
        fprintf(stderr, "gpuimg: lengths above %s are left out, for lack of memory\n",
                x_label(AXIS_LENGTH, bench->max_length).text);

    Results *results = &bench->results;
    int used = snprintf(results->machine, sizeof results->machine, "CPU: %d threads, %s", bench->threads,
                        isa_names[bench->isa]);
    if (bench->gpu)
        snprintf(results->machine + used, sizeof results->machine - (size_t)used,
                 ". %s: copies %.0f GB/s, starts in %.0f ms", bench->gpu->name, results->copy_rate / 1e9,
                 bench->start_up_ms);
    return STATUS_OK;
}

static Status run_study(Bench *bench, int study, bool json, Error *error) {
    Results *results = &bench->results;
    int kept = results->count;
    bench->study = study_names[study];
    Status status = studies[study](bench, error);
    status_line_clear();
    TRY(status);
    Bytes text = {0};
    if (kept == 0 && !json) bytes_printf(&text, "%s\n", results->machine);
    for (int i = kept; i < results->count; i++) {
        if (results->panels[i].count == 0) continue;
        (json ? format_json_rows : format_table)(results, &results->panels[i], &text);
        memmove(&results->panels[kept++], &results->panels[i], sizeof(Panel));
    }
    results->count = kept;
    return print_and_free(&text, error);
}

static Status run_studies(Bench *bench, const Request *request, Output *chart, Error *error) {
    TRY(take_choices(bench, request, error));
    if (request->svg) TRY(output_open(chart, request->svg, error));
    TRY(open_bench(bench, request, error));
    for (int study = 1; study_names[study]; study++)
        if (request->study == 0 || request->study == study)
            TRY(run_study(bench, study, request->settings.json, error));
    if (!request->svg) return STATUS_OK;
    Bytes svg = {0};
    draw_charts(&bench->results, &svg);
    TRY(output_write_and_free(chart, &svg, error));
    return output_commit(chart, error);
}

static Status run(Words words, Error *error) {
    static Bench bench;
    Request request = {.settings = default_settings, .max_length = FULL_LENGTH};
    TRY(take_tool_words(words, (OptionScope){options, &request}, error));
    TRY(settings_resolve(&request.settings, error));
    if (request.settings.help) {
        print_tool_help(&bench_tool);
        return STATUS_OK;
    }
    Output chart = {0};
    Status status = run_studies(&bench, &request, &chart, error);
    output_close(&chart);
    return status;
}

const Tool bench_tool = {
    .name = "bench",
    .summary = "Time the textbook CUDA methods beside the tuned ones and the CPU",
    .arguments = "[STUDY] [OPTION...]",
    .examples = "gpuimg bench scan --quick --svg scan.svg\n"
                "gpuimg bench mandel --quick --view 2 --iter 500 --block 64",
    .options = options,
    .run = run,
};
