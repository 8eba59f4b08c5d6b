#include "cli/show/report.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/show/details.h"
#include "cli/show/progress.h"
#include "cli/show/quote.h"

Status print_and_free(Bytes *text, Error *error) {
    status_line_clear();
    Status status = bytes_status(text, error);
    if (status == STATUS_OK && text->size > 0 &&
        (fwrite(text->data, 1, text->size, stdout) != text->size || fflush(stdout) != 0)) {
        status = FAIL(error, "%s", strerror(errno));
        error_blame(error, "standard output");
    }
    bytes_free(text);
    return status;
}

/* A report that reads no pixel is about the file. */
static bool shows_format(const Op *op) {
    return !op->merge;
}

static void append_json_file(const char *path, Bytes *out) {
    bytes_printf(out, "\"file\":");
    append_json_string(out, path);
    bytes_printf(out, ",");
}

static void append_csv_file(const char *path, Bytes *out) {
    append_csv_cell(out, path ? input_label(path) : "", "./");
    bytes_printf(out, ",");
}

/* Appends each line of `lines` between `before` and `after`, and frees all three. */
static void append_lines(Bytes *before, Bytes *lines, Bytes *after, Bytes *out) {
    out->out_of_memory |= before->out_of_memory | lines->out_of_memory | after->out_of_memory;
    for (size_t at = 0; at < lines->size;) {
        const uint8_t *line = lines->data + at, *end = memchr(line, '\n', lines->size - at);
        size_t length = end ? (size_t)(end - line) : lines->size - at;
        bytes_append(out, before->data, before->size);
        bytes_append(out, line, length);
        bytes_append(out, after->data, after->size);
        bytes_append(out, "\n", 1);
        at += length + 1;
    }
    bytes_free(before);
    bytes_free(lines);
    bytes_free(after);
}

static Status format_json(const ReportPrinter *printer, const Report *report, Bytes *out, Error *error) {
    bytes_printf(out, "{");
    if (printer->pooled.op) bytes_printf(out, "\"images\":%" PRId64 ",", printer->images);
    if (report->path) append_json_file(report->path, out);
    if (report->path) bytes_printf(out, "\"page\":%" PRId64 ",", report->page);
    if (shows_format(printer->op) && report->format_name)
        bytes_printf(out, "\"format\":\"%s\",", report->format_name);
    report->stage->op->report(report->stage, true, out);
    TRY(append_details(report, DETAILS_AS_MEMBERS, out, error));
    bytes_printf(out, "}\n");
    return STATUS_OK;
}

static void append_header_once(ReportPrinter *printer, Bytes *out) {
    if (printer->has_header) return;
    printer->has_header = true;
    if (printer->op->reports_on_inputs)
        bytes_printf(out, "file,ok,pages,error\n");
    else
        bytes_printf(out, "%s,%s%s\n", printer->pooled.op ? "images" : "file,page",
                     shows_format(printer->op) ? "format," : "", printer->op->columns);
}

static Status format_csv(ReportPrinter *printer, const Report *report, Bytes *out, Error *error) {
    Bytes before = {0}, rows = {0}, after = {0};
    if (!printer->has_header) {
        append_header_once(printer, out);
        out->size -= out->size > 0; /* the line goes on */
        TRY(append_details(report, DETAILS_AS_HEADER, out, error));
        bytes_printf(out, "\n");
    }
    TRY(append_details(report, DETAILS_AS_CELLS, &after, error));
    if (!printer->pooled.op) append_csv_file(report->path, &before);
    bytes_printf(&before, "%" PRId64 ",", printer->pooled.op ? printer->images : report->page);
    if (shows_format(printer->op)) bytes_printf(&before, "%s,", report->format_name ? report->format_name : "");
    printer->op->tabulate(report->stage, &rows);
    append_lines(&before, &rows, &after, out);
    return STATUS_OK;
}

static Status format_text(const ReportPrinter *printer, const Report *report, Bytes *out, Error *error) {
    Bytes lines = {0}, after = {0};
    report->stage->op->report(report->stage, false, &lines);
    if (shows_format(printer->op) && report->format_name) bytes_printf(&lines, " %s", report->format_name);
    if (printer->with_path && report->path) bytes_printf(&after, "\t%s", report->path);
    append_lines(&(Bytes){0}, &lines, &after, out);
    return append_details(report, DETAILS_AS_LINES, out, error);
}

static Status print_now(ReportPrinter *printer, const Report *report, Error *error) {
    Bytes out = {0};
    Status status = printer->json  ? format_json(printer, report, &out, error)
                    : printer->csv ? format_csv(printer, report, &out, error)
                                   : format_text(printer, report, &out, error);
    if (status == STATUS_OK) return print_and_free(&out, error);
    bytes_free(&out);
    return status;
}

Status print_report(ReportPrinter *printer, const Report *report, Error *error) {
    const Op *op = report->stage->op;
    if (op->pool) TRY(op->pool(&printer->pooled, report->stage, error));
    printer->images++;
    return op->pool || op->reports_on_inputs ? STATUS_OK : print_now(printer, report, error);
}

Status print_input_outcome(ReportPrinter *printer, const char *path, const Error *failure, Error *error) {
    if (!printer->op->reports_on_inputs) return STATUS_OK;
    const char *is_ok = failure ? "false" : "true";
    Bytes out = {0};
    if (printer->json) {
        bytes_printf(&out, "{");
        append_json_file(path, &out);
        bytes_printf(&out, "\"ok\":%s,\"pages\":%" PRId64 "%s", is_ok, printer->images,
                     failure ? ",\"error\":" : "");
        if (failure) append_json_string(&out, failure->cause);
        bytes_printf(&out, "}\n");
    } else if (printer->csv) {
        append_header_once(printer, &out);
        append_csv_file(path, &out);
        bytes_printf(&out, "%s,%" PRId64 ",", is_ok, printer->images);
        append_csv_cell(&out, failure ? failure->cause : "", "'");
        bytes_printf(&out, "\n");
    } else if (failure) {
        bytes_printf(&out, "%s\n", path);
    }
    printer->images = 0;
    return print_and_free(&out, error);
}

Status finish_reports(ReportPrinter *printer, Error *error) {
    Bytes header = {0};
    if (printer->csv) append_header_once(printer, &header);
    Status status = print_and_free(&header, error);
    if (status == STATUS_OK && printer->pooled.op && printer->pooled.totals)
        status = print_now(printer, &(Report){&printer->pooled}, error);
    stage_free(&printer->pooled);
    return status;
}
