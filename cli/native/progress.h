/* A line on standard error that rewrites itself. It shows only on a terminal. */
#pragma once

#include <stdint.h>

void status_line_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void status_line_clear(void);

typedef struct {
    const char *unit;
    double started_at, shown_at;
} Progress;

Progress progress_start(const char *unit);
/* A bar with the rate and the time left, at most ten times a second. */
void progress_show(Progress *progress, int64_t done, int64_t total);
