#include "cli/bench/results.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/show/quote.h"

const char *const axis_names[] = {"", "length", "size", "block", "group", "bits"};
const char *const phase_names[TRIP_PHASES] = {"allocate", "upload", "kernel", "download", "free"};

Label x_label(Axis axis, int64_t x) {
    static const char *const units[] = {"B", "KB", "MB", "GB"};
    Label label = {""};
    if (axis == AXIS_NONE) return label;
    int power = 63 - __builtin_clzll((uint64_t)x), unit = (int)min64(power / 10, 3);
    int64_t rest = x - (INT64_C(1) << power);
    if (axis == AXIS_BYTES)
        snprintf(label.text, sizeof label.text, "%" PRId64 " %s", x >> 10 * unit, units[unit]);
    else if (axis == AXIS_LENGTH && rest <= 1)
        snprintf(label.text, sizeof label.text, "2^%d%s", power, rest ? "+1" : "");
    else
        snprintf(label.text, sizeof label.text, "%" PRId64, x);
    return label;
}

Label time_label(double ms) {
    Label label;
    snprintf(label.text, sizeof label.text, "%.*f",
             ms >= 100  ? 0
             : ms >= 10 ? 1
             : ms >= 1  ? 2
             : ms >= .1 ? 3
                        : 4,
             ms);
    return label;
}

static void add_to_remark(Panel *panel, const char *first, const char *second) {
    size_t used = strlen(panel->remark);
    snprintf(panel->remark + used, sizeof panel->remark - used, "%s%s", first, second);
}

void remark_on_wins(Panel *panel, const char *method, const char *subject) {
    int64_t sizes[MAX_ROWS];
    bool wins[MAX_ROWS + 1] = {false};
    int count = 0, runs = 0;
    double gpu_ms = 0;
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        if (strcmp(row->method, method) == 0) gpu_ms = row->time.median;
        if (row->on_gpu) continue;
        sizes[count] = row->x;
        wins[count++] = gpu_ms < row->time.median;
    }
    add_to_remark(panel, panel->remark[0] ? " " : "", subject);
    for (int first = 0, last = 0; first < count; first = ++last) {
        if (!wins[first]) continue;
        while (wins[last + 1])
            last++;
        bool is_open = last == count - 1;
        add_to_remark(panel, runs++ ? " and " : " wins ", first == last && !is_open ? "at " : "from ");
        add_to_remark(panel, x_label(panel->axis, sizes[first]).text, "");
        if (first < last && !is_open) add_to_remark(panel, " to ", x_label(panel->axis, sizes[last]).text);
    }
    add_to_remark(panel, runs ? "" : " wins at none of these sizes", ".");
}

static double bytes_per_second(const Row *row) {
    return 1e3 * (double)row->bytes / row->time.median;
}

static void format_row(const Results *results, const Panel *panel, const Row *row, int width, Bytes *out) {
    bytes_printf(out, "%-*s %8s %10s %6.0f%%", width, row->method, x_label(panel->axis, row->x).text,
                 time_label(row->time.median).text,
                 100 * (row->time.slowest - row->time.fastest) / row->time.median);
    if (row->bytes)
        bytes_printf(out, " %8.1f", bytes_per_second(row) / 1e9);
    else
        bytes_printf(out, " %8s", "-");
    if (row->bytes && row->on_gpu)
        bytes_printf(out, " %6.1f%%", 100 * bytes_per_second(row) / results->copy_rate);
    else
        bytes_printf(out, " %7s", "-");
    for (int phase = 0; row->has_phases && phase < TRIP_PHASES; phase++)
        bytes_printf(out, " %9s", time_label(row->phases[phase]).text);
    bytes_printf(out, "%s%s\n", row->note[0] ? "  " : "", row->note);
}

void format_table(const Results *results, const Panel *panel, Bytes *out) {
    int width = (int)strlen("method");
    bool has_phases = false;
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        width = (int)max64(width, (int64_t)strlen(row->method));
        has_phases |= row->has_phases;
    }
    bytes_printf(out, "\n%s: %s\n%-*s %8s %10s %7s %8s %7s", panel->study, panel->title, width, "method",
                 axis_names[panel->axis], "median ms", "spread", "GB/s", "of copy");
    for (int phase = 0; has_phases && phase < TRIP_PHASES; phase++)
        bytes_printf(out, " %9s", phase_names[phase]);
    bytes_printf(out, "\n");
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++)
        format_row(results, panel, row, width, out);
    if (panel->remark[0]) bytes_printf(out, "%s\n", panel->remark);
}

void format_json_rows(const Results *results, const Panel *panel, Bytes *out) {
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        bytes_printf(out, "{\"study\":\"%s\",\"panel\":\"%s\",\"method\":\"%s\",\"device\":\"%s\"",
                     panel->study, panel->title, row->method, row->on_gpu ? "gpu" : "cpu");
        if (panel->axis != AXIS_NONE) bytes_printf(out, ",\"%s\":%" PRId64, axis_names[panel->axis], row->x);
        bytes_printf(out, ",\"median_ms\":%.6g,\"min_ms\":%.6g,\"max_ms\":%.6g", row->time.median,
                     row->time.fastest, row->time.slowest);
        if (row->bytes) bytes_printf(out, ",\"gb_per_s\":%.6g", bytes_per_second(row) / 1e9);
        if (row->bytes && row->on_gpu)
            bytes_printf(out, ",\"share_of_copy\":%.4g", bytes_per_second(row) / results->copy_rate);
        for (int phase = 0; row->has_phases && phase < TRIP_PHASES; phase++)
            bytes_printf(out, ",\"%s_ms\":%.6g", phase_names[phase], row->phases[phase]);
        if (row->note[0]) bytes_printf(out, ",\"note\":\"%s\"", row->note);
        bytes_printf(out, ",\"machine\":");
        append_json_string(out, results->machine);
        bytes_printf(out, "}\n");
    }
}
