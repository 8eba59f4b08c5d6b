#include "cli/magick/words/channels.h"

#include "cli/magick/images/evaluate.h"
#include "cli/magick/values/color.h"
#include "formats/palette/reduce.h"
#include "ops/color/conform.h"
#include "ops/color/depth.h"
#include "ops/color/extract.h"
#include "ops/color/flatten.h"
#include "ops/color/gray.h"
#include "ops/color/transfer.h"
#include "ops/color/transparent.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"
#include "ops/geometry/underlay.h"

static Status plan_gray(Plan *plan, Luma luma, Error *error) {
    if (color_channels(&plan->shape) == 3) plan->metadata.palette_size = 0;
    return plan_add(plan, (Step){&gray_op, &(GrayParams){luma}}, error);
}

static Status plan_channels(Plan *plan, int colors, bool alpha, Error *error) {
    if (colors == 1) TRY(plan_gray(plan, LUMA_REC709, error));
    if (!alpha) TRY(plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_COLOR}}, error));
    Shape *shape = &plan->shape;
    return plan_conform(plan, picture_shape(shape->width, shape->height, colors + alpha, shape->maxval), error);
}

enum { SPACE_GRAY, SPACE_SRGB, SPACE_LINEAR };

static Status plan_colorspace(Plan *plan, const Action *action, Error *error) {
    uint32_t *own_maxval = &plan->metadata.maxval_before_linear;
    if ((action->choice == SPACE_LINEAR) != (*own_maxval != 0)) {
        TransferParams params = {*own_maxval == 0, *own_maxval ? *own_maxval : MAX_MAXVAL};
        *own_maxval = params.to_linear ? plan->shape.maxval : 0;
        TRY(plan_add(plan, (Step){&transfer_op, &params}, error));
    }
    return plan_channels(plan, action->choice == SPACE_GRAY ? 1 : 3, has_alpha(&plan->shape), error);
}

static Status plan_grayscale(Plan *plan, const Action *action, Error *error) {
    enum { FIRST_IN_LINEAR_LIGHT = 3 };
    if (action->choice >= FIRST_IN_LINEAR_LIGHT && color_channels(&plan->shape) == 3)
        TRY(plan_colorspace(plan, &(Action){.choice = SPACE_LINEAR}, error));
    return plan_gray(
        plan, (Luma[]){LUMA_REC709, LUMA_REC601, LUMA_AVERAGE}[action->choice % FIRST_IN_LINEAR_LIGHT], error);
}

enum {
    ALPHA_SET,
    ALPHA_ON,
    ALPHA_ACTIVATE,
    ALPHA_OFF,
    ALPHA_DEACTIVATE,
    ALPHA_REMOVE,
    ALPHA_EXTRACT,
    ALPHA_OPAQUE,
    ALPHA_TRANSPARENT
};
#define ALPHA_NAMES                                                                                            \
    NAMES("Set", "On", "Activate", "Off", "Deactivate", "Remove", "Extract", "Opaque", "Transparent")

static Status parse_alpha(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    action->style.has_dropped_alpha |= action->choice == ALPHA_OFF || action->choice == ALPHA_DEACTIVATE;
    if (action->style.has_dropped_alpha && (action->choice == ALPHA_ON || action->choice == ALPHA_ACTIVATE))
        return FAIL_USAGE(error, "gpuimg cannot bring back alpha that was turned off; Set gives an opaque one");
    if (action->choice == ALPHA_REMOVE || action->choice == ALPHA_EXTRACT) action->effect = MIXES_PIXELS;
    return STATUS_OK;
}

static Status plan_alpha(Plan *plan, const Action *action, Error *error) {
    int colors = color_channels(&plan->shape);
    if (action->choice == ALPHA_EXTRACT)
        return plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_ALPHA}}, error);
    if (action->choice == ALPHA_TRANSPARENT)
        return plan_add(plan, (Step){&transparent_op, &(TransparentParams){COLOR_NONE, .fuzz = 100}}, error);
    if (action->choice == ALPHA_REMOVE) {
        Color back = action->style.background;
        if (back.transparency == 0 || !has_alpha(&plan->shape))
            return plan_add(plan, (Step){&flatten_op}, error);
        TRY(plan_conform(plan, shape_for_color(plan->shape, back), error));
        return plan_add(plan, (Step){&underlay_op, &(UnderlayParams){back}}, error);
    }
    if (action->choice == ALPHA_OPAQUE) TRY(plan_channels(plan, colors, false, error));
    return plan_channels(plan, colors, action->choice != ALPHA_OFF && action->choice != ALPHA_DEACTIVATE,
                         error);
}

static Status plan_transparent(Plan *plan, const Action *action, Error *error) {
    return plan_add(plan, (Step){&transparent_op, &(TransparentParams){action->color, action->style.fuzz}},
                    error);
}

static Status plan_depth(Plan *plan, const Action *action, Error *error) {
    return plan_add(plan, (Step){&depth_op, &(DepthParams){(1 << action->style.depth) - 1}}, error);
}

static Status reduce_image(Session *session, ListedImage *image, int64_t colors, bool dither, Error *error) {
    static const Action eight_bits = {.plan = plan_depth, .effect = MOVES_PIXELS, .style.depth = 8};
    /* The action also makes sure that these pixels are a copy that no clone shares. */
    TRY(add_action(session, image, &eight_bits, error));
    TRY(hold_image(session, image, error));
    OperandImage *held = (OperandImage *)operand_image(image->held, 0);
    image->is_indexed = true;
    return keep_few_colors(&held->shape, (uint8_t *)operand_pixels(image->held, 0), (int)colors, dither,
                           &held->metadata.palette_size, error);
}

static Status reduce_list(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++)
        TRY(reduce_image(session, &list.at[i], action->count, !action->style.no_dither, error));
    return STATUS_OK;
}

enum {
    TYPE_GRAY,
    TYPE_GRAY_ALPHA,
    TYPE_COLOR,
    TYPE_COLOR_ALPHA,
    TYPE_PALETTE,
    TYPE_PALETTE_ALPHA,
    TYPE_BILEVEL
};

static Status parse_type(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    /* The names with "Matte" are older ones for those with "Alpha". */
    if (action->choice > TYPE_BILEVEL) action->choice = 2 * (action->choice - TYPE_BILEVEL) - 1;
    action->count = MAX_PALETTE_COLORS;
    if (action->choice == TYPE_PALETTE || action->choice == TYPE_PALETTE_ALPHA) action->perform = reduce_list;
    return STATUS_OK;
}

static Status plan_type(Plan *plan, const Action *action, Error *error) {
    bool is_color = action->choice == TYPE_COLOR || action->choice == TYPE_COLOR_ALPHA;
    bool alpha = action->choice % 2 == 1 || (action->choice == TYPE_GRAY && has_alpha(&plan->shape));
    TRY(plan_channels(plan, is_color ? 3 : 1, alpha, error));
    return action->choice == TYPE_BILEVEL ? plan_add(plan, (Step){&depth_op, &(DepthParams){1}}, error)
                                          : STATUS_OK;
}

static const Word words[] = {
    {"-colorspace", "NAME", parse_choice, ARGUMENT(choice), .choices = NAMES("Gray", "sRGB", "RGB"),
     .role = ROLE_EARLY_OPERATOR, .plan = plan_colorspace, .effect = MAPS_COLORS,
     .help = "Gray has Rec. 709's weights, and RGB is linear light."},
    {"-grayscale", "METHOD", parse_choice, ARGUMENT(choice),
     .choices = NAMES("Rec709Luma", "Rec601Luma", "Average", "Rec709Luminance", "Rec601Luminance"),
     .plan = plan_grayscale, .effect = MAPS_COLORS,
     .help = "Gray, by that formula. Luminance is linear light."},
    {"-type", "NAME", parse_type,
     .choices = NAMES("Grayscale", "GrayscaleAlpha", "TrueColor", "TrueColorAlpha", "Palette", "PaletteAlpha",
                      "Bilevel", "GrayscaleMatte", "TrueColorMatte", "PaletteMatte"),
     .role = ROLE_EARLY_OPERATOR, .plan = plan_type, .help = "Forces the channels."},
    {"-depth", "BITS", parse_integer, SETTING(depth), 1, 16, .role = ROLE_EARLY_OPERATOR, .plan = plan_depth,
     .effect = MOVES_PIXELS, .help = "From 1 to 16, now and in the output."},
    {"-colors", "N", parse_integer, ARGUMENT(count), 2, MAX_PALETTE_COLORS, .perform = reduce_list,
     .help = "At most N colours, from 2 to 256."},
    {"-alpha", "NAME", parse_alpha, .choices = ALPHA_NAMES, .role = ROLE_EARLY_OPERATOR, .plan = plan_alpha,
     .effect = MAPS_COLORS, .help = "Remove lays the image on `-background`."},
    {"-matte", NULL, parse_alpha, .choices = ALPHA_NAMES, .implied = "Set", .role = ROLE_EARLY_OPERATOR,
     .plan = plan_alpha, .effect = MAPS_COLORS, .help = "The old names of `-alpha Set` and `-alpha Off`."},
    {"+matte", NULL, parse_alpha, .choices = ALPHA_NAMES, .implied = "Off", .role = ROLE_EARLY_OPERATOR,
     .plan = plan_alpha, .effect = MAPS_COLORS},
    {"-transparent", "COLOUR", parse_magick_color, ARGUMENT(color), .plan = plan_transparent,
     .effect = MAPS_COLORS, .help = "Clears the pixels that are within `-fuzz` of it."},
    {0},
};

const WordGroup channel_words = {"Colour and alpha", words};
