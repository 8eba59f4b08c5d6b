#include "cli/magick/words/channels.h"

#include "cli/magick/images/blend.h"
#include "cli/magick/images/content.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/layout.h"
#include "cli/magick/images/planes.h"
#include "cli/magick/images/stretch.h"
#include "formats/palette/reduce.h"
#include "ops/color/depth.h"
#include "ops/color/transfer.h"
#include "ops/color/transparent.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"
#include "ops/geometry/resize.h"

enum { SPACE_GRAY, SPACE_LINEAR_GRAY, SPACE_SRGB, SPACE_LINEAR };

static Status parse_colorspace(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    action->makes_gray = action->choice < SPACE_SRGB;
    action->sets_colorspace = true;
    return STATUS_OK;
}

/* Takes the samples to linear light or back, unless they are there. */
static Status plan_light(Plan *plan, bool is_linear, Error *error) {
    uint32_t *own_maxval = &plan->metadata.maxval_before_linear;
    if (is_linear == (*own_maxval != 0)) return STATUS_OK;
    TransferParams params = {is_linear, is_linear ? MAX_MAXVAL : *own_maxval};
    *own_maxval = is_linear ? plan->shape.maxval : 0;
    return plan_add(plan, (Step){&transfer_op, &params}, error);
}

static Status plan_colorspace(Plan *plan, const Action *action, Error *error) {
    TRY(plan_light(plan, action->choice == SPACE_LINEAR || action->choice == SPACE_LINEAR_GRAY, error));
    return plan_channels(plan, action->makes_gray ? 1 : 3, has_alpha(&plan->shape), error);
}

static Status parse_grayscale(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    action->makes_gray = true;
    return parse_choice(option, text, &action->choice, error);
}

static Status plan_grayscale(Plan *plan, const Action *action, Error *error) {
    enum { LUMINANCES = 2 };
    static const Luma lumas[] = {LUMA_REC709,  LUMA_REC601,    LUMA_REC709,     LUMA_REC601, LUMA_AVERAGE,
                                 LUMA_AVERAGE, LUMA_LIGHTNESS, LUMA_BRIGHTNESS, LUMA_RMS};
    if (action->choice < LUMINANCES && color_channels(&plan->shape) == 3) TRY(plan_light(plan, true, error));
    return plan_gray(plan, lumas[action->choice], error);
}

static Status parse_depth(const Option *option, const char *text, void *field, Error *error) {
    int64_t *bits = field;
    TRY(parse_integer(option, text, bits, error));
    *bits = min64(*bits, 16);
    return STATUS_OK;
}

static Status plan_depth(Plan *plan, const Action *action, Error *error) {
    return plan_add(plan, (Step){&depth_op, &(DepthParams){(1 << action->style.depth) - 1}}, error);
}

static Status plan_mean_color(Plan *plan, const Action *action, Error *error) {
    ResizeParams to_one = {{FIT_EXACTLY, {1, 1}}, FILTER_AREA},
                 back = {{FIT_EXACTLY, size_of(&plan->shape)}, FILTER_SAMPLE};
    TRY(plan_add(plan, (Step){&resize_op, &to_one}, error));
    return plan_add(plan, (Step){&resize_op, &back}, error);
}

static Status reduce_image(Session *session, ListedImage *image, int64_t colors, PaletteMethod method,
                           Error *error) {
    static const Action eight_bits = {.plan = plan_depth, .effect = MOVES_PIXELS, .style.depth = 8};
    static const Action one_color = {.plan = plan_mean_color};
    if (colors == 1) TRY(add_action(session, image, &one_color, error));
    if (colors > MAX_PALETTE_COLORS) {
        int64_t count = 0;
        TRY(count_image_colors(session, image, &count, error));
        if (count <= colors) return STATUS_OK;
    }
    /* The action also makes sure that these pixels are a copy that no clone shares. */
    TRY(add_action(session, image, &eight_bits, error));
    TRY(hold_image(session, image, error));
    OperandImage *held = (OperandImage *)operand_image(image->held, 0);
    image->is_indexed = true;
    return keep_few_colors(&held->shape, (uint8_t *)operand_pixels(image->held, 0),
                           (int)clamp64(colors, 2, MAX_PALETTE_COLORS), method, &held->metadata.palette_size,
                           error);
}

static Status reduce_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++)
        TRY(reduce_image(session, &list.at[i], action->count,
                         (PaletteMethod){action->style.no_dither, .is_quick = true}, error));
    return STATUS_OK;
}

bool only_chooses_palette(const Action *action) {
    return action->perform == reduce_list && action->count >= 2 && action->count <= MAX_PALETTE_COLORS;
}

static Status plan_without_alpha(Plan *plan, const Action *action, Error *error) {
    if (has_alpha(&plan->shape)) TRY(plan_add(plan, erase_hidden_step(), error));
    return plan_channels(plan, color_channels(&plan->shape), false, error);
}

static Status reduce_without_alpha(Session *session, const Action *action, Error *error) {
    static const Action drop = {.role = ROLE_FREE, .plan = plan_without_alpha, .effect = MOVES_PIXELS};
    TRY(perform(session, &drop, error));
    return reduce_list(session, action, error);
}

static Status plan_bilevel_alpha(Plan *plan, const Action *action, Error *error) {
    return plan_hard_alpha(plan, error);
}

static Status reduce_with_bilevel_alpha(Session *session, const Action *action, Error *error) {
    static const Action harden = {.role = ROLE_FREE, .plan = plan_bilevel_alpha};
    TRY(perform(session, &harden, error));
    return reduce_list(session, action, error);
}

/* Those with alpha are odd. */
enum {
    TYPE_GRAY,
    TYPE_GRAY_ALPHA,
    TYPE_COLOR,
    TYPE_COLOR_ALPHA,
    TYPE_PALETTE,
    TYPE_PALETTE_ALPHA,
    TYPE_BILEVEL,
    TYPE_PALETTE_BILEVEL_ALPHA,
    TYPE_OPTIMIZE
};

static Status parse_type(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    /* The names with "Matte" are older ones for those with "Alpha". */
    if (action->choice > TYPE_OPTIMIZE) action->choice = 2 * (action->choice - TYPE_OPTIMIZE) - 1;
    action->count = MAX_PALETTE_COLORS;
    action->makes_gray = action->choice == TYPE_GRAY || action->choice == TYPE_OPTIMIZE;
    action->makes_bitmap = action->choice == TYPE_BILEVEL;
    action->style.color_channels = action->choice <= TYPE_GRAY_ALPHA    ? 1
                                   : action->choice <= TYPE_COLOR_ALPHA ? 3
                                                                        : 0;
    if (action->choice == TYPE_PALETTE) action->perform = reduce_without_alpha;
    if (action->choice == TYPE_PALETTE_ALPHA) action->perform = reduce_list;
    if (action->choice == TYPE_PALETTE_BILEVEL_ALPHA) action->perform = reduce_with_bilevel_alpha;
    if (action->choice == TYPE_OPTIMIZE) action->perform = drop_idle_channels;
    return STATUS_OK;
}

static Status plan_type(Plan *plan, const Action *action, Error *error) {
    return action->makes_bitmap
               ? plan_black_and_white(plan, error)
               : plan_channels(plan, action->style.color_channels, action->choice % 2 == 1, error);
}

static Status separate_list(Session *session, const Action *action, Error *error) {
    int64_t count = current_list(session).count;
    for (int64_t i = 0; i < count; i++) {
        Planes planes;
        TRY(split_image(session, &current_list(session).at[i], &planes, error));
        int64_t before = session->count;
        for (int c = 0; c < planes.count; c++)
            if (is_chosen(&planes, c, &action->style)) TRY(add_image(session, planes.at[c], error));
        if (session->count == before)
            return FAIL(error, "-separate: the image has none of the channels of -channel");
    }
    return replace_images(session, 0, count, NULL, 0, error);
}

static const Word words[] = {
    {"-colorspace", "NAME", parse_colorspace, .choices = NAMES("Gray", "LinearGray", "sRGB", "RGB"),
     .role = ROLE_EARLY_OPERATOR, .plan = plan_colorspace, .effect = MAPS_COLORS,
     .help = "Gray has Rec. 709's weights. LinearGray and RGB are in linear light."},
    {"-grayscale", "METHOD", parse_grayscale,
     .choices = NAMES("Rec709Luminance", "Rec601Luminance", "Rec709Luma", "Rec601Luma", "Average", "Mean",
                      "Lightness", "Brightness", "RMS"),
     .plan = plan_grayscale, .effect = MAPS_COLORS,
     .help = "Gray, by that formula. Luminance is linear light."},
    {"-type", "NAME", parse_type,
     .choices = NAMES("Grayscale", "GrayscaleAlpha", "TrueColor", "TrueColorAlpha", "Palette", "PaletteAlpha",
                      "Bilevel", "PaletteBilevelAlpha", "Optimize", "GrayscaleMatte", "TrueColorMatte",
                      "PaletteMatte", "PaletteBilevelMatte"),
     .role = ROLE_EARLY_OPERATOR, .plan = plan_type,
     .help = "Forces the channels. Bilevel is `-normalize -threshold 50%` on gray, as for PBM. "
             "Optimize drops those that the pixels do not need."},
    {"-depth", "BITS", parse_depth, SETTING(depth), 1, 64, .role = ROLE_EARLY_OPERATOR, .plan = plan_depth,
     .effect = MOVES_PIXELS, .help = "Now and in the output. More than 16 counts as 16."},
    {"-separate", .perform = separate_list, .help = "Makes a gray image of each channel of `-channel`."},
    {"-colors", "N", parse_integer, ARGUMENT(count), 1, 1 << 24, .perform = reduce_list,
     .help = "At most N colours. An image that has more is left with at most 256."},
    {0},
};

const WordGroup channel_words = {"Colour", words};
