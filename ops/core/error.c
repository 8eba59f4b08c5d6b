#include "ops/core/error.h"

#include <stdarg.h>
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
    snprintf(error->file, sizeof error->file, "%s", file);
}
