/* Reports on standard output, and messages on standard error. */
#pragma once

#include "ops/engine/op.h"

typedef struct {
    const char *path;        /* NULL for a source */
    const char *format_name; /* NULL unless the report shows it */
    bool json, with_path;
} ReportStyle;

Status print_report(const Stage *stage, ReportStyle style, Error *error);

void append_json_string(Bytes *out, const char *text);
Status print_and_free(Bytes *text, Error *error);

void print_error(const Error *error);
