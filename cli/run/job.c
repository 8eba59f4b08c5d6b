#include "cli/run/job.h"

#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/native/report.h"
#include "cli/run/frames.h"
#include "cli/run/planning.h"
#include "cli/run/render.h"
#include "formats/jpeg/jpeg.h"
#include "ops/core/clock.h"

Runner runner_open(const Command *command, Device *device, int threads) {
    const Settings *settings = &command->settings;
    return (Runner){
        .command = command,
        .device = device,
        .executor = {.threads = threads, .band_rows = settings->band_rows, .timed = settings->time},
        .times = {.started_at = command->parsed_at},
    };
}

void runner_trim(Runner *runner) {
    executor_close(&runner->executor);
}

static Status choose_backend(Runner *runner, const Plan *plan, Error *error) {
    double start = clock_ms();
    const Backend *backend = &runner->device->cpu;
    if (!runner->retries_on_cpu) TRY(device_backend(runner->device, plan, &backend, error));
    if (backend != runner->executor.backend) executor_close(&runner->executor);
    runner->executor.backend = backend;
    runner->times.device = backend->name;
    runner->times.parts.set_up += clock_ms() - start;
    return STATUS_OK;
}

Status runner_execute(Runner *runner, Plan *plan, RowReader *reader, RowWriter *writer, Error *error) {
    TRY(choose_backend(runner, plan, error));
    TRY(executor_run(&runner->executor, plan, reader, writer, error));
    time_log_add(&runner->times, plan, &runner->executor.timings);
    return STATUS_OK;
}

static Status run_to_report(Runner *runner, Plan *plan, RowReader *reader, ReportStyle style, Error *error) {
    bool header_only = !last_op(runner->command)->merge;
    if (header_only && plan_knows_shape(plan))
        TRY(choose_backend(runner, &(Plan){0}, error));
    else
        TRY(runner_execute(runner, plan, reader, NULL, error));
    if (!header_only) style.format_name = NULL;
    const Stage *last = &plan->stages[plan->count - 1];
    TRY(print_report(last, style, error));
    return last->op->judge ? last->op->judge(last, error) : STATUS_OK;
}

static Status run_to_file(Runner *runner, Plan *plan, RowReader *reader, Destination *out, Error *error) {
    TRY(choose_backend(runner, plan, error));
    TRY(executor_learn_shape(&runner->executor, plan, reader, error));
    TRY(destination_begin_image(out, &plan->shape, &plan->metadata, error));
    /* So that a server that dies leaves no part of an image in a pipe. */
    out->output.holds_back = runner->device->is_server;
    RowWriter *writer = &out->encoder->rows;
    TRY(runner_execute(runner, plan, reader, writer, error));
    return destination_end_image(out, error);
}

static Status run_plan(Runner *runner, const char *in, Decoder *decoder, Destination *out, Plan *plan,
                       Error *error) {
    RowReader *reader = decoder ? &decoder->rows : NULL;
    if (out) return run_to_file(runner, plan, reader, out, error);
    const Command *command = runner->command;
    ReportStyle style = {in, decoder ? decoder->format_name : NULL, command->settings.json,
                         takes_many_inputs(command)};
    return run_to_report(runner, plan, reader, style, error);
}

Status run_image(Runner *runner, const char *in, Decoder *decoder, Destination *out, Error *error) {
    Plan plan = {.frame = runner->frame};
    Status status = plan_image(runner->command, decoder, out ? out->format : NULL, &plan, error);
    if (status == STATUS_OK) {
        /* Some formats hold the whole image too. */
        int64_t cost = (decoder ? image_bytes(&decoder->rows.shape) : 0) + plan_stored_bytes(&plan) +
                       image_bytes(&plan.shape);
        if (runner->budget) budget_take(runner->budget, cost);
        status = run_plan(runner, in, decoder, out, &plan, error);
        if (runner->budget && cost > runner->budget->fair_share) runner_trim(runner);
        if (runner->budget) budget_return(runner->budget, cost);
    }
    plan_free(&plan);
    runner->images_done += status == STATUS_OK;
    return status;
}

static Status run_images(Runner *runner, const char *in, Input *input, Decoder **decoder, Destination *out,
                         Error *error) {
    if (strcmp(in, "-") == 0 && isatty(input->fd))
        return FAIL_USAGE(error,
                          "will not wait for an image from a terminal; name an input file or pipe one in");
    double start = clock_ms();
    const Settings *settings = &runner->command->settings;
    DecodeLimits limits = {settings->max_pixels, settings->max_pixels_given,
                           first_op(runner->command)->takes & TAKES_TEXT};
    TRY(decoder_open(input, limits, decoder, error));
    for (;; start = clock_ms()) {
        bool found = false;
        TRY(decoder_next_image(*decoder, &found, error));
        runner->times.parts.read += clock_ms() - start;
        if (!found) return STATUS_OK;
        if (out) destination_follow_input(out, (*decoder)->format_name);
        if ((*decoder)->images_found > 1 && out && !runner->budget && settings->threads > 1)
            return run_frames(runner, *decoder, out, error);
        TRY(run_image(runner, in, *decoder, out, error));
    }
}

static Status run_input(Runner *runner, const char *in, Destination *out, Error *error) {
    Input input;
    Decoder *decoder = NULL;
    Status status = input_open(&input, in, error);
    if (status == STATUS_OK) status = run_images(runner, in, &input, &decoder, out, error);
    decoder_close(decoder);
    input_close(&input);
    if (status != STATUS_OK && status != STATUS_NO_GPU && !error->file[0])
        error_blame(error, strcmp(in, "-") == 0 ? "standard input" : in);
    return status;
}

static Status try_job(Runner *runner, const char *in, Destination *out, Error *error) {
    runner->images_done = 0;
    return in ? run_input(runner, in, out, error) : run_source(runner, out, error);
}

/* True if the input can be read again and nothing of the result has got out. */
static bool can_start_again(const Runner *runner, const char *in, const Destination *out) {
    struct stat facts;
    if (in && (strcmp(in, "-") == 0 || stat(in, &facts) != 0 || !S_ISREG(facts.st_mode))) return false;
    return runner->images_done == 0 &&
           (!out || out->output.seekable || out->output.holds_back || out->output.size == 0);
}

Status run_job(Runner *runner, const char *in, Destination *out, Error *error) {
    Status status = try_job(runner, in, out, error);
    Fault fault = status == STATUS_FAILED ? error->fault : FAULT_OTHER;
    if (fault == FAULT_DEVICE_LOST) device_give_up(runner->device, error);
    if (fault != FAULT_OTHER && runner->device->choice != DEVICE_GPU && can_start_again(runner, in, out)) {
        if (out) destination_close(out);
        runner_trim(runner);
        runner->retries_on_cpu = true;
        status = try_job(runner, in, out, error);
        runner->retries_on_cpu = false;
    }
    if (!out) return status;
    double start = clock_ms();
    if (status == STATUS_OK) status = destination_commit(out, error);
    destination_close(out);
    runner->times.parts.write += clock_ms() - start;
    return status;
}
