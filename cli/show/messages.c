#include "cli/show/messages.h"

#include <stdio.h>

#include "cli/show/progress.h"

void print_error(const Error *error) {
    status_line_clear();
    fprintf(stderr, "gpuimg: %s%s%s\n", error->file, error->file[0] ? ": " : "", error->cause);
}

void print_warning(const char *file, const char *text) {
    status_line_clear();
    fprintf(stderr, "gpuimg: %s%swarning: %s\n", file ? show_name(file).text : "", file ? ": " : "", text);
}
