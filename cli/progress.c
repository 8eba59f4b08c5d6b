#include "cli/progress.h"

#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/ioctl.h>
#include <unistd.h>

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
