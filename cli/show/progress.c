#include "cli/show/progress.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "ops/core/clock.h"

static atomic_bool is_shown;

void status_line_show(const char *format, ...) {
    struct winsize window = {0};
    if (ioctl(STDERR_FILENO, TIOCGWINSZ, &window) != 0) return;
    char text[256];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    fprintf(stderr, "\r%.*s\033[K", window.ws_col ? window.ws_col - 1 : 79, text);
    is_shown = 1;
}

void status_line_clear(void) {
    if (atomic_exchange(&is_shown, 0)) fputs("\r\033[K", stderr);
}

void show_progress(Counting what, int64_t done, int64_t total) {
    static const char *const units[] = {[COUNTING_FILES] = "files",
                                        [COUNTING_FRAMES] = "frames",
                                        [COUNTING_ROWS] = "rows",
                                        [COUNTING_PREPARATION] = "steps of the orbit"};
    static const char full[] = "########################";
    enum { WIDTH = sizeof full - 1, PAUSE_MS = 100, QUIET_MS = 500 };
    static double started_at, next_shown_at;
    double now = clock_ms();
    if (done == 0) {
        started_at = now;
        /* Most single images are made before a bar could be read. */
        next_shown_at = what == COUNTING_FILES ? now : now + QUIET_MS;
    }
    if (done == 0 || now < next_shown_at) return;
    next_shown_at = now + PAUSE_MS;
    double rate = 1000 * (double)done / (now - started_at);
    int64_t left = (int64_t)((double)(total - done) / rate);
    status_line_show("[%-*.*s] %" PRId64 "/%" PRId64 " %s, %.1f a second, %" PRId64 ":%02d left", WIDTH,
                     (int)(WIDTH * done / total), full, done, total, units[what], rate, left / 60,
                     (int)(left % 60));
}
