/* A line on standard error that rewrites itself. It shows only on a terminal. */
#pragma once

void status_line_show(const char *format, ...) __attribute__((format(printf, 1, 2)));
void status_line_clear(void);
