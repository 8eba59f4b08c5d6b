/* Reports on standard output, as text or JSON. */
#pragma once

#include "cli/run/observer.h"

typedef struct {
    bool json;
    bool with_path; /* each line of text ends in its input's name */
} ReportStyle;

Status print_report(const Report *report, ReportStyle style, Error *error);

void append_json_string(Bytes *out, const char *text);
Status print_and_free(Bytes *text, Error *error);
