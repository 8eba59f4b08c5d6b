#include "cli/magick/escapes/pixels.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/magick/escapes/formula.h"
#include "cli/magick/escapes/statistics.h"
#include "cli/magick/images/content.h"
#include "formats/palette/quantize.h"
#include "ops/core/pixels.h"
#include "ops/engine/operand.h"
#include "ops/geometry/trim.h"

static Status print_statistic(Subject *subject, int key, Bytes *out, Error *error) {
    double figure = 0;
    TRY(measure_statistic(subject, key, &figure, error));
    if (key == STATISTIC_OPAQUE)
        bytes_printf(out, figure != 0 ? "True" : "False");
    else
        bytes_printf(out, "%.6g", figure);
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
    if (counts_as_cmyk(subject->image)) {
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

static Status scan_coordinate(Subject *subject, const char **text, char end, int64_t *coordinate,
                              Error *error) {
    double value = 0;
    TRY(scan_formula(subject, text, &value, error));
    if (*(*text)++ != end) return FAIL_USAGE(error, "expected a place such as p{3,4}");
    if (subject && value != floor(value))
        return FAIL(error, "gpuimg gives no colour between pixels; use int() in p{X,Y}");
    *coordinate = (int64_t)fmax(fmin(value, MAX_SIDE), 0);
    return STATUS_OK;
}

static Status read_pixel_place(Subject *subject, const char *place, Offset *at, Error *error) {
    if (strcmp(place, "u") == 0 || strcmp(place, "s") == 0) return STATUS_OK;
    const char *rest = place + (strncmp(place, "u.", 2) == 0 || strncmp(place, "s.", 2) == 0 ? 2 : 0);
    if (strncmp(rest, "p{", 2) == 0) {
        rest += 2;
        TRY(scan_coordinate(subject, &rest, ',', &at->x, error));
        TRY(scan_coordinate(subject, &rest, '}', &at->y, error));
        if (!*rest) return STATUS_OK;
    }
    return FAIL_USAGE(error, "gpuimg does not support the pixel '%s'; expected u or p{X,Y}", place);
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
    TRY(read_pixel_place(subject, place, &at, error));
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
    {"", "opaque", print_statistic, "True or False.", STATISTIC_OPAQUE},
    {"", "mean", print_statistic, "Over all channels, with 65535 for white.", STATISTIC_MEAN},
    {"", "standard-deviation", print_statistic, NULL, STATISTIC_DEVIATION},
    {"", "min", print_statistic, NULL, STATISTIC_MIN},
    {"", "max", print_statistic, NULL, STATISTIC_MAX},
    {0},
};
