#include "ops/core/error.h"

#include <limits.h>
#include <stdarg.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>

void error_set(Error *error, const char *format, ...) {
    /* A copy, so that the old cause may be one of the arguments. */
    char cause[sizeof error->cause];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    memcpy(error->cause, cause, sizeof cause);
    error->file[0] = '\0';
    error->fault = FAULT_OTHER;
}

void error_blame(Error *error, const char *file) {
    snprintf(error->file, sizeof error->file, "%s", show_name(file).text);
}

/* The controls of ASCII, and those from U+0080 to U+009F, which terminals also obey. */
static bool is_control(const unsigned char *at) {
    return *at < ' ' || *at == 0x7f || (*at == 0xc2 && at[1] >= 0x80 && at[1] < 0xa0);
}

static bool needs_quotes(const char *name) {
    for (const char *at = name; *at; at++)
        if (is_control((const unsigned char *)at) || (*at == ' ' && (at == name || !at[1]))) return true;
    return false;
}

static void quote(const char *name, char *text, size_t size) {
    size_t length = (size_t)snprintf(text, size, "'");
    for (const unsigned char *at = (const unsigned char *)name; *at && length + 16 < size; at++) {
        const char *named = strchr("\n\r\t", *at);
        if (named)
            length += (size_t)sprintf(text + length, "\\%c", *at == '\n' ? 'n' : *at == '\r' ? 'r' : 't');
        else if (is_control(at))
            length += (size_t)(*at == 0xc2 ? sprintf(text + length, "\\u%04x", *++at)
                                           : sprintf(text + length, "\\x%02x", *at));
        else
            text[length++] = (char)*at;
    }
    sprintf(text + length, "'");
}

static const char *start_of_character(const char *at) {
    for (int i = 0; i < 3 && (*at & 0xc0) == 0x80; i++)
        at--;
    return at;
}

ShownName show_name(const char *name) {
    enum { HEAD = 90, TAIL = 200 };
    char quoted[4 * PATH_MAX];
    if (needs_quotes(name)) {
        quote(name, quoted, sizeof quoted);
        name = quoted;
    }
    ShownName shown;
    size_t length = strlen(name);
    if (length < sizeof shown.text)
        memcpy(shown.text, name, length + 1);
    else
        snprintf(shown.text, sizeof shown.text, "%.*s...%.203s", (int)(start_of_character(name + HEAD) - name),
                 name, start_of_character(name + length - TAIL));
    return shown;
}
