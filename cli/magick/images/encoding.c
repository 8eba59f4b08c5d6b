#include "cli/magick/images/encoding.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/images/stretch.h"
#include "cli/show/messages.h"
#include "formats/palette/quantize.h"
#include "formats/table.h"
#include "ops/color/conform.h"
#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/gray.h"
#include "ops/engine/planner.h"
#include "ops/geometry/resize.h"

enum { JPEG_QUALITY = 92, WEBP_QUALITY = 75, LARGEST_ICON = 256 };

static bool is_format(const Encoding *encoding, const char *name) {
    return encoding->format == write_format_named(name);
}

static const char *sampling_of(const Source *source) {
    const JpegChannel *channels = source->metadata.jpeg_channels;
    if (!channels[0].across || source->shape.channels == 1) return NULL;
    return channels[0].across == 1 ? "444" : channels[0].down == 1 ? "422" : "420";
}

static bool are_bitmaps(ImageList pages) {
    for (int64_t i = 0; i < pages.count; i++)
        if (!pages.at[i].is_bitmap) return false;
    return true;
}

Status choose_encoding(ImageList list, const FileName *name, const Style *style, Encoding *encoding,
                       Error *error) {
    const ListedImage *image = list.at;
    const Source *source = image->source;
    *encoding = (Encoding){style, name->format ? name->format : write_format_named(source->format_name)};
    if (!encoding->format)
        return FAIL(error, "gpuimg cannot write %s; name another format, as in out.png or png:-",
                    source->format_name);
    encoding->is_bmp3 = name->is_bmp3 || style->defines.is_bmp3;
    encoding->is_progressive = name->is_progressive || style->interlace > 0;
    encoding->is_bitmap = style->depth <= 1 && are_bitmaps(list);
    /* An image from a JPEG keeps that file's quality and sampling. */
    encoding->quality = style->quality > 0 ? (int)style->quality : quality_of(source);
    if (is_format(encoding, "jpeg")) {
        encoding->sampling = style->defines.jpeg_sampling ? style->defines.jpeg_sampling : sampling_of(source);
        if (!encoding->quality) encoding->quality = JPEG_QUALITY;
    } else if (is_format(encoding, "webp") && !encoding->quality) {
        encoding->quality = WEBP_QUALITY;
    } else if (is_format(encoding, "png")) {
        encoding->png = name->png.bits ? name->png : style->defines.png;
        if (encoding->png.has_palette ||
            (image->is_indexed && !encoding->png.channels && encoding->png.bits <= 8))
            encoding->colors = MAX_PALETTE_COLORS;
        encoding->quality = 0;
    } else if (is_format(encoding, "bmp") && image->is_indexed) {
        encoding->colors = MAX_PALETTE_COLORS;
    }
    return STATUS_OK;
}

bool take_over_palette(Encoding *encoding, const Action *action) {
    const Style *style = encoding->style;
    if (!is_format(encoding, "png") || encoding->png.channels || encoding->png.bits ||
        (style->depth != UNSET && style->depth < 8) || style->no_dither != action->style.no_dither)
        return false;
    encoding->colors = (int)action->count;
    return true;
}

bool has_size_limit(const Encoding *encoding) {
    return encoding->style->defines.jpeg_extent > 0 && is_format(encoding, "jpeg");
}

bool same_encoding(const Encoding *a, const Encoding *b) {
    return a->style->revision == b->style->revision && a->format == b->format && a->colors == b->colors &&
           a->quality == b->quality && a->is_bitmap == b->is_bitmap &&
           strcmp(a->sampling ? a->sampling : "", b->sampling ? b->sampling : "") == 0;
}

static void set_metadata(Metadata *metadata, const Encoding *encoding) {
    const Style *style = encoding->style;
    if (style->units == UNITS_PER_CENTIMETRE) metadata->unit = STATED_PER_CM;
    if (style->units == UNITS_UNDEFINED && style->density.has[0] && metadata->x_dpi == 0)
        metadata->unit = STATED_BARE;
    apply_density(style, metadata);
    /* ImageMagick drops a profile that the file will not hold, where gpuimg would convert from it. */
    unsigned left_out = is_format(encoding, "png") ? style->defines.png_left_out : 0;
    if (encoding->format->is_srgb || left_out & CHUNK_PROFILE) bytes_free(&metadata->icc);
    if (left_out & CHUNK_EXIF) bytes_free(&metadata->exif), metadata->orientation = 0;
    if (left_out & CHUNK_XMP) bytes_free(&metadata->xmp);
    if (left_out & CHUNK_TEXT) bytes_free(&metadata->texts), bytes_free(&metadata->iptc);
    if (left_out & CHUNK_PAGE) metadata->leaves_page_unwritten = true;
    if (left_out & CHUNK_DENSITY) metadata->x_dpi = metadata->y_dpi = 0;
    /* ImageMagick rounds a PNG's pixels a metre downwards. */
    if (is_format(encoding, "png") && metadata->unit == STATED_AS_USUAL) {
        metadata->x_dpi = floor((metadata->x_dpi + .005) / METRES_PER_INCH) * METRES_PER_INCH;
        metadata->y_dpi = floor((metadata->y_dpi + .005) / METRES_PER_INCH) * METRES_PER_INCH;
    }
    if (encoding->is_animation && is_format(encoding, "gif")) metadata->timing.is_known = true;
    /* In these formats, viewers take an orientation only from the EXIF block, which -strip has removed. */
    if (metadata->exif.size == 0 &&
        (is_format(encoding, "jpeg") || is_format(encoding, "webp") || is_format(encoding, "png")))
        metadata->orientation = 0;
}

/* Where gpuimg would flatten alpha on white, ImageMagick drops it. */
static Status plan_layout(Plan *plan, Shape layout, Error *error) {
    if (!has_extra_channel(&layout))
        TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    if (color_channels(&layout) == 1) TRY(plan_add(plan, (Step){&gray_op, &(GrayParams){LUMA_REC709}}, error));
    return plan_conform(plan, layout, error);
}

/* Where gpuimg would pad an icon, ImageMagick stretches it. */
static Status plan_square(Plan *plan, Error *error) {
    int64_t side = min64(max64(plan->shape.width, plan->shape.height), 4 * LARGEST_ICON);
    if (plan->shape.width == plan->shape.height) return STATUS_OK;
    return plan_add(plan, (Step){&resize_op, &(ResizeParams){{FIT_EXACTLY, {side, side}}, FILTER_LANCZOS}},
                    error);
}

/* For a fax, ImageMagick normalizes only colour. Gray is cut at the middle, as the format does by itself. */
static bool is_normalized_to_bitmap(const Encoding *encoding, const Shape *shape) {
    const char *compression = is_format(encoding, "tiff") ? encoding->style->compression : NULL;
    bool is_fax = compression && (strcmp(compression, "g4") == 0 || strcmp(compression, "g3") == 0);
    return is_format(encoding, "pbm") || (is_fax && color_channels(shape) == 3);
}

static Status plan_for_file(Plan *plan, const Step *step, Error *error) {
    const Encoding *encoding = step->params;
    set_metadata(&plan->metadata, encoding);
    if (is_format(encoding, "gif") || encoding->is_animation) {
        Geometry screen = {encoding->screen.width > 0, (double)encoding->screen.width,
                           (double)encoding->screen.height};
        TRY(plan_coalesce(plan, &(Action){.geometry = screen}, error));
    }
    if (is_format(encoding, "ico") && encoding->style->defines.icon_sizes) TRY(plan_square(plan, error));
    DepthParams own_depth = {plan->metadata.maxval_before_linear};
    if (own_depth.maxval) TRY(plan_add(plan, (Step){&depth_op, &own_depth}, error));
    int64_t bits = encoding->png.bits ? encoding->png.bits : encoding->style->depth;
    if (bits != UNSET) TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){(1 << bits) - 1}}, error));
    if (is_normalized_to_bitmap(encoding, &plan->shape)) return plan_black_and_white(plan, error);
    Shape layout = encoding->format->fit ? encoding->format->fit(plan->shape) : plan->shape;
    /* The writer fits the depth and a band of data to the format, as for any command. */
    layout.maxval = plan->shape.maxval;
    layout.last_is_data = has_data_channel(&plan->shape);
    if (encoding->style->color_channels && (is_format(encoding, "jpeg") || is_format(encoding, "tiff")))
        layout.channels = encoding->style->color_channels + has_extra_channel(&layout);
    /* Alpha would make these a PAM and a later BMP, which their readers may refuse. */
    if (is_format(encoding, "pnm") || (is_format(encoding, "bmp") && encoding->is_bmp3))
        layout.channels = color_channels(&layout);
    if (encoding->png.channels) layout.channels = encoding->png.channels;
    return plan_layout(plan, layout, error);
}

static const Op file_op = {
    .name = "magick", .kind = OP_ROWS, .params_size = sizeof(Encoding), .expand = plan_for_file};

typedef struct {
    char quality[16], effort[16], colors[16], loop[24];
} OptionTexts;

/* For a level of zlib. Effort 6 packs about as well as its 7 and 8, and effort 8 as its 9, in less time. */
static int png_effort(int64_t level) {
    return level >= 9 ? 8 : (int)min64(level, 6);
}

/* A format passes over the options that it does not have. */
static FormatOptions options_for(const Encoding *encoding, OptionTexts *texts) {
    const Style *style = encoding->style;
    const Defines *defines = &style->defines;
    bool is_png = is_format(encoding, "png");
    snprintf(texts->quality, sizeof texts->quality, "%d", encoding->quality);
    snprintf(texts->effort, sizeof texts->effort, "%d", png_effort(style->quality / 10));
    snprintf(texts->colors, sizeof texts->colors, "%d", encoding->colors);
    snprintf(texts->loop, sizeof texts->loop, "%d", (int)style->loop);
    const struct {
        bool is_given;
        GivenOption option;
    } all[] = {
        {true, {"keep", "all"}},
        {encoding->quality > 0, {"quality", texts->quality}},
        {style->quality == 100 && is_format(encoding, "webp"), {"lossless"}},
        {encoding->sampling, {"subsampling", encoding->sampling}},
        {encoding->is_progressive, {"progressive"}},
        {style->interlace > 0, {"interlace"}},
        {defines->optimizes_jpeg || defines->jpeg_extent > 0, {"optimize"}},
        {is_png && style->quality > 0, {"effort", texts->effort}},
        {is_png && defines->png_effort, {"effort", defines->png_effort}},
        {defines->is_lossless_webp && is_format(encoding, "webp"), {"effort", "3"}},
        {encoding->colors > 0, {"colors", texts->colors}},
        {true, {"quick-palette"}},
        {encoding->is_bitmap || style->depth == 1, {"one-bit"}},
        {style->no_dither, {"no-dither"}},
        {style->compression && is_format(encoding, "tiff"), {"compression", style->compression}},
        {encoding->is_bitmap && !style->compression && is_format(encoding, "tiff"), {"compression", "g4"}},
        {style->quality > 0, {"jpeg-quality", texts->quality}},
        {style->writes_plain, {"plain"}},
        {style->loop != UNSET, {"loop", texts->loop}},
        {!encoding->is_bmp3, {"srgb-header"}},
        {defines->webp[0], {"webp", defines->webp}},
        {defines->icon_sizes, {"sizes", defines->icon_sizes}},
    };
    FormatOptions options = {0};
    for (size_t i = 0; i < COUNT_OF(all); i++)
        if (all[i].is_given) format_options_set(&options, all[i].option.name, all[i].option.text);
    return options;
}

Status encode_images(Session *session, ImageList alike, const Encoding *encoding, Naming naming,
                     const char *name, Error *error) {
    if (alike.at->was_commented && !(encoding->format->holds_metadata & KEEP_TEXT) &&
        !encoding->style->is_quiet)
        print_warning(encoding->format->name, "the comment is dropped: gpuimg writes one only in JPEG and PNG");
    OptionTexts texts;
    Target target = {naming, name, .options = options_for(encoding, &texts), .is_literal = true,
                     .format = encoding->format};
    return run_images(session, alike, (Ending){{&file_op, encoding}, &target}, error);
}
