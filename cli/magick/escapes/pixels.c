#include "cli/magick/escapes/pixels.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/magick/images/content.h"
#include "formats/palette/quantize.h"
#include "ops/core/pixels.h"
#include "ops/core/tally.h"
#include "ops/engine/operand.h"
#include "ops/geometry/trim.h"
#include "ops/measure/histogram.h"

enum { KEY_OPAQUE, KEY_MEAN, KEY_DEVIATION, KEY_MIN, KEY_MAX, KEY_COUNT };

/* Each figure is over all channels, alpha included, with ImageMagick's white. */
static Status note_statistics(const Report *report, void *context, Error *error) {
    double *figures = context;
    const Shape *shape = &report->stage->in;
    double pixels = (double)shape->width * (double)shape->height, unit = QUANTUM_RANGE / shape->maxval;
    figures[KEY_MIN] = QUANTUM_RANGE;
    for (int c = 0; c < shape->channels; c++) {
        const int64_t *counts = (const int64_t *)report->stage->totals + c * value_count(shape);
        double mean = 0, squares = 0;
        for (uint32_t value = 0; value <= shape->maxval; value++)
            mean += (double)counts[value] * value * unit / pixels;
        for (uint32_t value = 0; value <= shape->maxval; value++) {
            if (counts[value] == 0) continue;
            squares += (double)counts[value] * (value * unit - mean) * (value * unit - mean);
            figures[KEY_MIN] = fmin(figures[KEY_MIN], value * unit);
            figures[KEY_MAX] = fmax(figures[KEY_MAX], value * unit);
        }
        figures[KEY_MEAN] += mean / shape->channels;
        figures[KEY_DEVIATION] += sqrt(squares / fmax(pixels - 1, 1)) / shape->channels;
        figures[KEY_OPAQUE] = !has_alpha(shape) || (double)counts[shape->maxval] == pixels;
    }
    return STATUS_OK;
}

static Status print_statistic(Subject *subject, int key, Bytes *out, Error *error) {
    double figures[KEY_COUNT] = {[KEY_OPAQUE] = true};
    TRY(describe(subject, false, error));
    if (key != KEY_OPAQUE || has_alpha(&subject->description.shape)) {
        TRY(hold_image(subject->session, subject->image, error));
        TRY(inspect_image(subject->session, subject->image, (Step){&histogram_op}, note_statistics, figures,
                          error));
    }
    if (key == KEY_OPAQUE)
        bytes_printf(out, figures[key] != 0 ? "True" : "False");
    else
        bytes_printf(out, "%.6g", figures[key]);
    return STATUS_OK;
}

static Status print_color_count(Subject *subject, int key, Bytes *out, Error *error) {
    int64_t count = 0;
    TRY(count_image_colors(subject->session, subject->image, &count, error));
    bytes_printf(out, "%" PRId64, count);
    return STATUS_OK;
}

static Status print_type(Subject *subject, int key, Bytes *out, Error *error) {
    ListedImage *image = subject->image;
    Content content;
    int64_t count = 0;
    if (is_cmyk(subject)) {
        bytes_printf(out, "ColorSeparation");
        return STATUS_OK;
    }
    TRY(examine_image(subject->session, image, &content, error));
    if (!content.is_gray) TRY(count_image_colors(subject->session, image, &count, error));
    bytes_printf(out, content.is_bilevel            ? "Bilevel"
                      : content.is_gray             ? "Grayscale"
                      : count <= MAX_PALETTE_COLORS ? "Palette"
                                                    : "TrueColor");
    /* ImageMagick keeps the type that an operator has given, whatever alpha there is. */
    bool hides_alpha = content.is_bilevel || (content.is_gray && image->was_made_gray);
    if (has_alpha(&operand_image(image->held, image->index)->shape) && !hides_alpha) bytes_printf(out, "Alpha");
    return STATUS_OK;
}

static bool scan_coordinate(const char **text, char end, int64_t *value) {
    *text += strspn(*text, " ");
    return scan_whole_number(text, value) && *(*text)++ == end;
}

static bool read_pixel_place(const char *text, Offset *at) {
    if (strcmp(text, "u") == 0 || strcmp(text, "s") == 0) return true;
    if (strncmp(text, "u.", 2) == 0 || strncmp(text, "s.", 2) == 0) text += 2;
    if (strncmp(text, "p{", 2) != 0) return false;
    text += 2;
    return scan_coordinate(&text, ',', &at->x) && scan_coordinate(&text, '}', &at->y) && !*text;
}

/* Gray is shown as RGB, and xc: has 16 bits. */
static void print_hex(const Subject *subject, const Shape *shape, const double *shares, Bytes *out) {
    int64_t depth = subject->style->depth;
    bool wide = depth != UNSET ? depth > 8 : shape->maxval > UINT8_MAX || !subject->image->source->path;
    int colors = color_channels(shape);
    for (int c = 0; c < 3 + has_alpha(shape); c++)
        bytes_printf(out, wide ? "%04X" : "%02X",
                     (unsigned)(shares[c < 3 ? c % colors : colors] * (wide ? UINT16_MAX : UINT8_MAX) + .5));
}

Status print_pixel(Subject *subject, const char *place, bool in_hex, Bytes *out, Error *error) {
    Offset at = {0, 0};
    if (!read_pixel_place(place, &at))
        return FAIL_USAGE(error, "gpuimg does not support the escape %%[%s:%s]", in_hex ? "hex" : "pixel",
                          place);
    if (!subject) return STATUS_OK;
    /* The name u stands for the list's first image. */
    ListedImage *image = subject->image - (place[0] == 'u' ? subject->index : 0);
    TRY(hold_image(subject->session, image, error));
    const Shape *shape = &operand_image(image->held, image->index)->shape;
    if (!is_picture(shape)) return FAIL(error, "a pixel of %s has no colour", shape_type_name(shape));
    int64_t first =
        (min64(at.y, shape->height - 1) * shape->width + min64(at.x, shape->width - 1)) * shape->channels;
    int colors = color_channels(shape);
    double shares[MAX_CHANNELS] = {0};
    bool fits_bytes = true;
    for (int c = 0; c < shape->channels; c++) {
        uint32_t sample =
            get_sample(operand_pixels(image->held, image->index), first + c, shape->type == SAMPLE_U16);
        shares[c] = (double)sample / shape->maxval;
        fits_bytes &= c == colors || sample * UINT8_MAX % shape->maxval == 0;
    }
    /* ImageMagick interpolates at p{X,Y}, which loses the colour of a clear pixel. */
    if (strchr(place, '{') && has_alpha(shape) && shares[colors] == 0)
        memset(shares, 0, sizeof shares), fits_bytes = true;
    if (in_hex) {
        print_hex(subject, shape, shares, out);
        return STATUS_OK;
    }
    bytes_printf(out, "%s%s", colors == 1 ? "gray" : "srgb", has_alpha(shape) ? "a" : "");
    for (int c = 0; c < colors; c++)
        bytes_printf(out, "%c%.6g%s", c ? ',' : '(', shares[c] * (fits_bytes ? UINT8_MAX : 100),
                     fits_bytes ? "" : "%");
    if (has_alpha(shape)) bytes_printf(out, ",%.6g", shares[colors]);
    bytes_printf(out, ")");
    return STATUS_OK;
}

static Status note_trim_box(const Report *report, void *context, Error *error) {
    trim_survey_op.report(report->stage, false, context);
    return STATUS_OK;
}

static Status print_trim_box(Subject *subject, int key, Bytes *out, Error *error) {
    Step survey = {&trim_survey_op, &(TrimParams){subject->style->fuzz}};
    return inspect_image(subject->session, subject->image, survey, note_trim_box, out, error);
}

const Property pixel_properties[] = {
    {"@", NULL, print_trim_box, "The box that `-trim` would keep."},
    {"k", "colors", print_color_count, "The number of colours."},
    {"", "type", print_type, "As `-type` names it, judged by the pixels."},
    {"", "opaque", print_statistic, "True or False.", KEY_OPAQUE},
    {"", "mean", print_statistic, "Over all channels, with 65535 for white.", KEY_MEAN},
    {"", "standard-deviation", print_statistic, NULL, KEY_DEVIATION},
    {"", "min", print_statistic, NULL, KEY_MIN},
    {"", "max", print_statistic, NULL, KEY_MAX},
    {0},
};
