/* Reports on standard output, as text, JSON or CSV. */
#pragma once

#include "cli/run/observer.h"

/* Prints the reports of one command. Set the first four members, and zero the rest. */
typedef struct {
    const Op *op; /* the command's last */
    bool json, csv;
    bool with_path; /* each line of text ends in its input's name */

    bool has_header;
    Stage pooled;   /* for an op that gives one result over all images */
    int64_t images; /* in that result or, for an op that reports on inputs, in the current input */
} ReportPrinter;

Status print_report(ReportPrinter *printer, const Report *report, Error *error);
/* Call it after each input. `failure` is NULL for one that was good. */
Status print_input_outcome(ReportPrinter *printer, const char *path, const Error *failure, Error *error);
/* Prints what had to wait for the last input, and frees it. */
Status finish_reports(ReportPrinter *printer, Error *error);

Status print_and_free(Bytes *text, Error *error);
