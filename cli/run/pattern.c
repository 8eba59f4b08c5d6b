#include "cli/run/pattern.h"

#include <ctype.h>
#include <inttypes.h>

/* The length of the %d or %0Nd that starts `text`, or 0. "%20d" is a space in a URL, not a pattern. */
static int number_mark(const char *text, int *digits) {
    *digits = 1;
    if (text[0] == '%' && text[1] == 'd') return 2;
    if (text[0] != '%' || text[1] != '0' || !isdigit((unsigned char)text[2]) || text[3] != 'd') return 0;
    *digits = text[2] - '0';
    return 4;
}

static bool is_escape(const char *text) {
    return text[0] == '%' && text[1] == '%';
}

bool is_numbered(const char *path) {
    for (int digits = 0; *path; path += is_escape(path) ? 2 : 1)
        if (number_mark(path, &digits)) return true;
    return false;
}

void fill_in_number(const char *path, int64_t number, Bytes *name) {
    while (*path) {
        int digits = 0, length = number_mark(path, &digits);
        if (length)
            bytes_printf(name, "%0*" PRId64, digits, number);
        else
            bytes_append(name, path, 1);
        path += length ? length : is_escape(path) ? 2 : 1;
    }
    bytes_append(name, "", 1);
}
