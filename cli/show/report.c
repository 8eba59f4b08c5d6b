#include "cli/show/report.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "cli/show/progress.h"

/* The length of the valid UTF-8 sequence that starts a string, or 0. */
static int utf8_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    int length = text[0] >= 0xf8 ? 0 : text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : text[0] >= 0xc0 ? 2 : 0;
    uint32_t code = text[0] & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

void append_json_string(Bytes *out, const char *text) {
    bytes_printf(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = utf8_length(at);
        if (length == 0) /* as Python spells the bytes of a file name that are not UTF-8 */
            bytes_printf(out, "\\udc%02x", *at);
        else if (*at < ' ')
            bytes_printf(out, "\\u%04x", *at);
        else
            bytes_printf(out, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length, (const char *)at);
        at += length ? length : 1;
    }
    bytes_printf(out, "\"");
}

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
static const char *shown_format(const Report *report) {
    return report->stage->op->merge ? NULL : report->format_name;
}

static void format_json(const Report *report, Bytes *out) {
    bytes_printf(out, "{");
    if (report->path) {
        bytes_printf(out, "\"file\":");
        append_json_string(out, report->path);
        bytes_printf(out, ",");
    }
    if (shown_format(report)) bytes_printf(out, "\"format\":\"%s\",", shown_format(report));
    report->stage->op->report(report->stage, true, out);
    bytes_printf(out, "}\n");
}

static void format_text(const Report *report, bool with_path, Bytes *out) {
    Bytes lines = {0};
    report->stage->op->report(report->stage, false, &lines);
    if (shown_format(report)) bytes_printf(&lines, " %s", shown_format(report));
    bytes_printf(&lines, "\n");
    out->out_of_memory |= lines.out_of_memory;
    for (size_t i = 0; i < lines.size; i++) {
        if (lines.data[i] == '\n' && with_path) bytes_printf(out, "\t%s", report->path);
        bytes_append(out, &lines.data[i], 1);
    }
    bytes_free(&lines);
}

Status print_report(const Report *report, ReportStyle style, Error *error) {
    Bytes out = {0};
    if (style.json)
        format_json(report, &out);
    else
        format_text(report, style.with_path && report->path, &out);
    return print_and_free(&out, error);
}
