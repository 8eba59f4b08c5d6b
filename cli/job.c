#include "cli/job.h"

#include <string.h>
#include <unistd.h>

#include "cli/planning.h"
#include "cli/report.h"
#include "formats/decoder.h"
#include "ops/core/clock.h"

typedef struct {
    Runner *runner;
    const char *path;
    Decoder *decoder; /* NULL for a source */
    Destination *out;
} Job;

Runner runner_open(const Command *command, Device *device) {
    const Settings *settings = &command->settings;
    return (Runner){
        .command = command,
        .device = device,
        .executor = {.threads = (int)settings->threads,
                     .band_rows = settings->band_rows,
                     .timed = settings->time},
        .times = {.started_at = clock_ms()},
    };
}

static Status run_plan(const Job *job, Plan *plan, Error *error) {
    Runner *runner = job->runner;
    const Command *command = runner->command;
    if (job->out)
        TRY(destination_begin_image(job->out, &plan->shape,
                                    job->decoder ? metadata_after(job->decoder->metadata, plan) : (Metadata){0},
                                    error));
    double start = clock_ms();
    TRY(device_backend(runner->device, &runner->executor.backend, error));
    runner->times.parts.set_up += clock_ms() - start;

    bool header_only = !job->out && !last_op(command)->merge;
    if (!header_only || !plan_knows_shape(plan)) {
        TRY(executor_run(&runner->executor, plan, job->decoder ? &job->decoder->rows : NULL,
                         job->out ? &job->out->encoder->rows : NULL, error));
        time_log_add(&runner->times, plan, &runner->executor.timings);
    }
    if (job->out) return destination_end_image(job->out, error);
    ReportStyle style = {.path = job->path,
                         .format_name = header_only && job->decoder ? job->decoder->format_name : NULL,
                         .json = command->settings.json,
                         .with_path = command->path_count > 1};
    const Stage *last = &plan->stages[plan->count - 1];
    TRY(print_report(last, style, error));
    return last->op->judge ? last->op->judge(last, error) : STATUS_OK;
}

static Status run_image(const Job *job, Error *error) {
    Plan plan = {0};
    Status status =
        plan_image(job->runner->command, job->decoder, job->out ? job->out->format : NULL, &plan, error);
    if (status == STATUS_OK) status = run_plan(job, &plan, error);
    plan_free(&plan);
    return status;
}

static Status run_images(Job *job, Input *input, Error *error) {
    if (isatty(input->fd) && strcmp(job->path, "-") == 0)
        return FAIL_USAGE(error,
                          "will not wait for an image from a terminal; name an input file or pipe one in");
    double start = clock_ms();
    const Settings *settings = &job->runner->command->settings;
    DecodeLimits limits = {settings->max_pixels, settings->max_pixels_given,
                           first_op(job->runner->command)->reads_text};
    TRY(decoder_open(input, limits, &job->decoder, error));
    for (;; start = clock_ms()) {
        bool found = false;
        TRY(decoder_next_image(job->decoder, &found, error));
        job->runner->times.parts.read += clock_ms() - start;
        if (!found) return STATUS_OK;
        TRY(run_image(job, error));
    }
}

static Status run_input(Job *job, Error *error) {
    Input input;
    Status status = input_open(&input, job->path, error);
    if (status == STATUS_OK) status = run_images(job, &input, error);
    decoder_close(job->decoder);
    input_close(&input);
    if (status != STATUS_OK && status != STATUS_NO_GPU && !error->file[0])
        error_blame(error, strcmp(job->path, "-") == 0 ? "standard input" : job->path);
    return status;
}

Status run_job(Runner *runner, const char *in, Destination *out, Error *error) {
    Job job = {.runner = runner, .path = in, .out = out};
    Status status = in ? run_input(&job, error) : run_image(&job, error);
    if (!out) return status;
    double start = clock_ms();
    if (status == STATUS_OK) status = destination_commit(out, error);
    destination_close(out);
    runner->times.parts.write += clock_ms() - start;
    return status;
}
