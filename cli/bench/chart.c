#include "cli/bench/chart.h"

#include <math.h>
#include <string.h>

enum { WIDTH = 680, HEIGHT = 340, HEADING = 44, COLUMNS = 2 };
enum { TOP = 40, BOTTOM = 272, LINES_LEFT = 70, LINES_RIGHT = 470, BARS_LEFT = 190, BARS_RIGHT = 570 };

/* Okabe and Ito's colours and two more, which stay apart for colour-blind readers. The last is the CPU's. */
static const char *const colors[] = {"#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00",
                                     "#56b4e9", "#882255", "#999",    "#000"};

static void draw_text(Bytes *svg, double x, double y, const char *anchor, const char *style, const char *text) {
    bytes_printf(svg, "<text x='%.0f' y='%.0f' text-anchor='%s'%s>", x, y, anchor, style);
    for (; *text; text++)
        bytes_printf(svg, strchr("<>&", *text) ? "&#%d;" : "%c", *text);
    bytes_printf(svg, "</text>\n");
}

static void draw_box(Bytes *svg, double x, double y, double width, double height, const char *color) {
    bytes_printf(svg, "<rect x='%.1f' y='%.1f' width='%.1f' height='%.1f' fill='%s'/>\n", x, y, width, height,
                 color);
}

/* A few far slower rows would flatten the rest, so their bars are cut off. */
static double longest_bar(const Panel *panel) {
    double ms[MAX_ROWS];
    for (int i = 0; i < panel->count; i++)
        ms[i] = panel->rows[i].time.median;
    Measurement all = summarise(ms, panel->count);
    return fmin(all.slowest, 3 * all.median);
}

static void draw_bars(const Panel *panel, Bytes *svg) {
    double longest = longest_bar(panel), scale = (BARS_RIGHT - BARS_LEFT) / longest;
    double pitch = fmin(32, (double)(BOTTOM - TOP) / panel->count);
    bool has_phases = false;
    for (int i = 0; i < panel->count; i++) {
        const Row *row = &panel->rows[i];
        double y = TOP + i * pitch, length = scale * fmin(row->time.median, longest), x = BARS_LEFT, total = 0;
        draw_text(svg, BARS_LEFT - 8, y + .35 * pitch + 4, "end", "", row->method);
        if (!row->has_phases) draw_box(svg, x, y, length, .7 * pitch, row->on_gpu ? colors[0] : "#999");
        for (int phase = 0; phase < TRIP_PHASES; phase++)
            total += row->phases[phase];
        for (int phase = 0; row->has_phases && phase < TRIP_PHASES; phase++) {
            draw_box(svg, x, y, length * row->phases[phase] / total, .7 * pitch, colors[phase]);
            x += length * row->phases[phase] / total;
        }
        if (row->time.median > longest) draw_box(svg, BARS_RIGHT - 16, y, 4, .7 * pitch, "#fff");
        bytes_printf(svg, "<text x='%.0f' y='%.0f'>%s ms</text>\n", BARS_LEFT + length + 6, y + .35 * pitch + 4,
                     time_label(row->time.median).text);
        has_phases |= row->has_phases;
    }
    for (int phase = 0; has_phases && phase < TRIP_PHASES; phase++) {
        draw_box(svg, BARS_LEFT + 95 * phase, BOTTOM + 10, 12, 12, colors[phase]);
        draw_text(svg, BARS_LEFT + 95 * phase + 17, BOTTOM + 20, "start", "", phase_names[phase]);
    }
}

/* The ranges of log2(x) and of log10(milliseconds). */
typedef struct {
    double left, right, low, high;
} Scales;

static double x_place(Scales scales, int64_t x) {
    return LINES_LEFT +
           (LINES_RIGHT - LINES_LEFT) * (log2((double)x) - scales.left) / fmax(scales.right - scales.left, 1);
}

static double y_place(Scales scales, double ms) {
    return BOTTOM - (BOTTOM - TOP) * (log10(ms) - scales.low) / (scales.high - scales.low);
}

static Scales draw_axes(const Panel *panel, Bytes *svg) {
    Scales scales = {INFINITY, -INFINITY, INFINITY, -INFINITY};
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        double x = log2((double)row->x), decade = floor(log10(row->time.median));
        scales = (Scales){fmin(scales.left, x), fmax(scales.right, x), fmin(scales.low, decade),
                          fmax(scales.high, decade + 1)};
    }
    for (int decade = (int)scales.low; decade <= (int)scales.high; decade++) {
        double y = y_place(scales, pow(10, decade));
        draw_box(svg, LINES_LEFT, y, LINES_RIGHT - LINES_LEFT, 1, "#ddd");
        bytes_printf(svg, "<text x='%d' y='%.0f' text-anchor='end'>%g</text>\n", LINES_LEFT - 6, y + 4,
                     pow(10, decade));
    }
    double free_from = 0;
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        double x = x_place(scales, row->x);
        if (x < free_from) continue;
        free_from = x + 56;
        draw_box(svg, x, TOP, 1, BOTTOM - TOP + 4, "#ddd");
        draw_text(svg, x, BOTTOM + 18, "middle", "", x_label(panel->axis, row->x).text);
    }
    draw_text(svg, (LINES_LEFT + LINES_RIGHT) / 2., BOTTOM + 35, "middle", "", axis_names[panel->axis]);
    draw_text(svg, -(TOP + BOTTOM) / 2., 20, "middle", " transform='rotate(-90)'", "milliseconds");
    return scales;
}

static void draw_series(const Panel *panel, const Row *first, int index, Scales scales, Bytes *svg) {
    const char *color =
        colors[strcmp(first->method, "CPU") == 0 ? COUNT_OF(colors) - 1 : (size_t)index % COUNT_OF(colors)];
    double key_y = TOP + 8 + 20 * index;
    Bytes dots = {0};
    bytes_printf(svg, "<path fill='none' stroke='%s' stroke-width='2'%s d='M%d %.0fh24", color,
                 first->on_gpu ? "" : " stroke-dasharray='5 3'", LINES_RIGHT + 14, key_y);
    for (const Row *row = first; row < panel->rows + panel->count; row++) {
        if (strcmp(row->method, first->method) != 0) continue;
        double x = x_place(scales, row->x), y = y_place(scales, row->time.median);
        bytes_printf(svg, "%c%.1f %.1f", row == first ? 'M' : 'L', x, y);
        bytes_printf(&dots, "M%.1f %.1fh0", x, y);
    }
    bytes_printf(svg, "'/>\n<path stroke='%s' stroke-width='6' stroke-linecap='round' d='%.*s'/>\n", color,
                 (int)dots.size, dots.data ? (char *)dots.data : "");
    svg->out_of_memory |= dots.out_of_memory;
    bytes_free(&dots);
    draw_text(svg, LINES_RIGHT + 44, key_y + 4, "start", "", first->method);
}

static void draw_lines(const Panel *panel, Bytes *svg) {
    Scales scales = draw_axes(panel, svg);
    for (int i = 0, series = 0; i < panel->count; i++) {
        int first = 0;
        while (strcmp(panel->rows[first].method, panel->rows[i].method) != 0)
            first++;
        if (first == i) draw_series(panel, &panel->rows[i], series++, scales, svg);
    }
}

void draw_charts(const Results *results, Bytes *svg) {
    int width = WIDTH * (int)clamp64(results->count, 1, COLUMNS);
    int height = HEADING + HEIGHT * (int)ceil_div(results->count, COLUMNS);
    bytes_printf(svg,
                 "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d' viewBox='0 0 %d %d' "
                 "font-family='sans-serif' font-size='12'>\n",
                 width, height, width, height);
    draw_box(svg, 0, 0, width, height, "#fff");
    draw_text(svg, 12, 24, "start", " fill='#555'", results->machine);
    for (int i = 0; i < results->count; i++) {
        const Panel *panel = &results->panels[i];
        bytes_printf(svg, "<g transform='translate(%d %d)'>\n", i % COLUMNS * WIDTH,
                     HEADING + i / COLUMNS * HEIGHT);
        bytes_printf(svg, "<text x='12' y='20' font-size='14' font-weight='bold'>%s: %s</text>\n", panel->study,
                     panel->title);
        (panel->axis == AXIS_NONE ? draw_bars : draw_lines)(panel, svg);
        draw_text(svg, 12, HEIGHT - 14, "start", " fill='#555'", panel->remark);
        bytes_printf(svg, "</g>\n");
    }
    bytes_printf(svg, "</svg>\n");
}
