#include "cli/run/batch/batch.h"

#include <inttypes.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/native/progress.h"
#include "cli/native/report.h"
#include "cli/run/batch/outputs.h"
#include "ops/core/clock.h"
#include "ops/core/pool.h"

/* With nvJPEG a lane mostly waits, and the decoder wants many files at once. */
enum { GPU_CODEC_LANES = 48 };

typedef struct {
    Runner *parent;
    const InputList *inputs;
    int lanes;
    Budget budget;
    _Atomic int64_t next;
    pthread_mutex_t lock; /* over the rest, and the parent's times */
    int64_t done, skipped, failed;
    Status worst;
    Progress progress;
} Batch;

static Status run_file(Runner *runner, const char *in, const char *path, Error *error) {
    Destination out;
    TRY(destination_in_batch(&out, path, runner->command, error));
    TRY(make_parent_folders(path, error));
    return run_job(runner, in, &out, error);
}

static void record(Batch *batch, bool skipped, Status status, const Error *error) {
    pthread_mutex_lock(&batch->lock);
    if (status != STATUS_OK && batch->worst != STATUS_NO_GPU) {
        print_error(error);
        batch->worst = status == STATUS_NO_GPU ? status : STATUS_FAILED;
    }
    if (status == STATUS_NO_GPU) batch->next = batch->inputs->count;
    ++*(skipped ? &batch->skipped : status == STATUS_OK ? &batch->done : &batch->failed);
    progress_show(&batch->progress, batch->done + batch->failed, batch->inputs->count - batch->skipped);
    pthread_mutex_unlock(&batch->lock);
}

static void run_lane(void *context, int lane) {
    Batch *batch = context;
    const Command *command = batch->parent->command;
    Runner runner =
        runner_open(command, batch->parent->device, (int)ceil_div(command->settings.threads, batch->lanes));
    runner.budget = &batch->budget;
    for (int64_t i; (i = batch->next++) < batch->inputs->count;) {
        char path[PATH_MAX + 1];
        Error error;
        output_path(batch->inputs, i, &command->settings, path);
        bool skipped = command->settings.skip_existing && access(path, F_OK) == 0;
        record(batch, skipped,
               skipped ? STATUS_OK : run_file(&runner, input_path(batch->inputs, i), path, &error), &error);
    }
    runner_trim(&runner);
    pthread_mutex_lock(&batch->lock);
    time_log_merge(&batch->parent->times, &runner.times, 1. / batch->lanes);
    pthread_mutex_unlock(&batch->lock);
}

Status run_batch(Runner *runner, const InputList *inputs) {
    const Settings *settings = &runner->command->settings;
    Error error;
    char inside[PATH_MAX + 1];
    snprintf(inside, sizeof inside, "%s/", settings->out_dir);
    if (make_parent_folders(inside, &error) != STATUS_OK) {
        print_error(&error);
        return STATUS_FAILED;
    }
    int64_t lanes = runner->device->wants_codec
                        ? max64(settings->threads, min64(4 * settings->threads, GPU_CODEC_LANES))
                        : settings->threads;
    Batch batch = {runner, inputs, (int)clamp64(inputs->count, 1, lanes), .lock = PTHREAD_MUTEX_INITIALIZER,
                   .progress = progress_start("files")};
    int64_t memory = settings->memory_mb ? settings->memory_mb << 20 : host_memory_bytes() / 4;
    budget_open(&batch.budget, memory, batch.lanes);
    pool_run(batch.lanes, run_lane, &batch);
    status_line_clear();
    if (batch.worst == STATUS_FAILED ||
        (batch.worst == STATUS_OK && (isatty(STDERR_FILENO) || inputs->count == 0)))
        fprintf(stderr, "gpuimg: %" PRId64 " done, %" PRId64 " skipped, %" PRId64 " failed, in %.1f s\n",
                batch.done, batch.skipped, batch.failed, (clock_ms() - batch.progress.started_at) / 1000);
    return batch.worst;
}
