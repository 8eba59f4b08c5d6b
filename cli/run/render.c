#include "cli/run/render.h"

#include <unistd.h>

#include "cli/native/progress.h"
#include "ops/core/clock.h"

enum { QUIET_MS = 500 };

typedef struct {
    Progress progress;
    int64_t frames, rows_done;
} Watch;

void show_preparation(int64_t done, int64_t total) {
    static Progress progress;
    if (done == 0) progress = progress_start("steps of the orbit");
    if (clock_ms() - progress.started_at >= QUIET_MS) progress_show(&progress, done, total);
}

static void note_rows(void *context, int64_t rows, int64_t height) {
    Watch *watch = context;
    watch->rows_done += rows;
    if (clock_ms() - watch->progress.started_at < QUIET_MS) return;
    if (watch->frames > 1)
        progress_show(&watch->progress, watch->rows_done / height, watch->frames);
    else
        progress_show(&watch->progress, watch->rows_done, height);
}

Status run_source(Runner *runner, Destination *out, Error *error) {
    Watch watch = {.frames = frame_count(runner->command)};
    watch.progress = progress_start(watch.frames > 1 ? "frames" : "rows");
    runner->executor.on_source_rows = isatty(STDERR_FILENO) ? note_rows : NULL;
    runner->executor.watcher = &watch;
    Status status = STATUS_OK;
    for (runner->frame = 0; runner->frame < watch.frames && status == STATUS_OK; runner->frame++)
        status = run_image(runner, NULL, NULL, out, error);
    runner->executor.on_source_rows = NULL;
    runner->executor.watcher = NULL;
    status_line_clear();
    return status;
}
