/* A line on standard error that rewrites itself. It shows only on a terminal. */
#pragma once

#include "cli/run/observer.h"

void status_line_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void status_line_clear(void);

/* An Observer's progress(): a bar with the rate and the time left, at most ten times a second. */
void show_progress(Counting what, int64_t done, int64_t total);
