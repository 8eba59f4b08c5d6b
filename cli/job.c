#include "cli/job.h"

#include <string.h>
#include <unistd.h>

#include "cli/frames.h"
#include "cli/planning.h"
#include "cli/render.h"
#include "cli/report.h"
#include "formats/jpeg.h"
#include "ops/core/clock.h"

Runner runner_open(const Command *command, Device *device, int threads) {
    const Settings *settings = &command->settings;
    return (Runner){
        .command = command,
        .device = device,
        .executor = {.threads = threads, .band_rows = settings->band_rows, .timed = settings->time},
        .times = {.started_at = clock_ms()},
    };
}

void runner_trim(Runner *runner) {
    executor_close(&runner->executor);
    gpu_codec_close(&runner->codec);
}

static Status choose_backend(Runner *runner, const Plan *plan, Error *error) {
    double start = clock_ms();
    const Backend *backend = NULL;
    TRY(device_backend(runner->device, plan, &backend, error));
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

static Status run_to_file(Runner *runner, Plan *plan, RowReader *reader, Metadata metadata, Destination *out,
                          Error *error) {
    TRY(destination_begin_image(out, &plan->shape, metadata_after(metadata, plan), error));
    /* So that a server that dies leaves no part of an image in a pipe. */
    out->output.holds_back = runner->device->is_server;
    RowWriter *writer = &out->encoder->rows;
    if (runner->device->has_codec && out->format == &jpeg_writer && is_picture(&plan->shape))
        writer = gpu_codec_writer(&runner->codec, out->encoder);
    TRY(runner_execute(runner, plan, reader, writer, error));
    return destination_end_image(out, error);
}

static Status plan_and_run(Runner *runner, const char *in, Decoder *decoder, Destination *out, Plan *plan,
                           Error *error) {
    const Command *command = runner->command;
    const WriteFormat *format = out ? out->format : NULL;
    RowReader *reader = decoder ? &decoder->rows : NULL;
    if (command->settings.codec == CODEC_GPU) TRY(choose_backend(runner, NULL, error));
    double start = clock_ms();
    if (decoder && runner->device->has_codec &&
        gpu_codec_decode(&runner->codec, &runner->device->gpu, decoder)) {
        reader = &runner->codec.reader;
        plan->shape = reader->shape;
        runner->times.decoded_on_gpu++;
        runner->times.parts.read += clock_ms() - start;
        TRY(plan_command(command, decoder->metadata.orientation, format, plan, error));
    } else {
        TRY(plan_image(command, decoder, format, plan, error));
    }
    if (out) return run_to_file(runner, plan, reader, decoder ? decoder->metadata : (Metadata){0}, out, error);
    ReportStyle style = {in, decoder ? decoder->format_name : NULL, command->settings.json,
                         takes_many_inputs(command)};
    return run_to_report(runner, plan, reader, style, error);
}

Status run_image(Runner *runner, const char *in, Decoder *decoder, Destination *out, Error *error) {
    /* A decoder or an op may hold the whole image, and another op its result. */
    int64_t cost = decoder ? 2 * image_bytes(&decoder->rows.shape) : 0;
    if (runner->budget) budget_take(runner->budget, cost);
    Plan plan = {.frame = runner->frame};
    Status status = plan_and_run(runner, in, decoder, out, &plan, error);
    plan_free(&plan);
    if (runner->budget && cost > runner->budget->fair_share) runner_trim(runner);
    if (runner->budget) budget_return(runner->budget, cost);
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
                           first_op(runner->command)->reads_text};
    TRY(decoder_open(input, limits, decoder, error));
    if (settings->codec == CODEC_GPU) gpu_codec_keep_file(&runner->codec, *decoder);
    for (;; start = clock_ms()) {
        bool found = false;
        TRY(decoder_next_image(*decoder, &found, error));
        runner->times.parts.read += clock_ms() - start;
        if (!found) return STATUS_OK;
        if (out) destination_follow_input(out, (*decoder)->format_name);
        if ((*decoder)->images_found > 1 && out && !runner->budget && settings->threads > 1 &&
            settings->codec == CODEC_CPU)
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

Status run_job(Runner *runner, const char *in, Destination *out, Error *error) {
    Status status = in ? run_input(runner, in, out, error) : run_source(runner, out, error);
    if (!out) return status;
    double start = clock_ms();
    if (status == STATUS_OK) status = destination_commit(out, error);
    destination_close(out);
    runner->times.parts.write += clock_ms() - start;
    return status;
}
