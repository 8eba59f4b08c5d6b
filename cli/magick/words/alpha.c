#include "cli/magick/words/alpha.h"

#include "cli/magick/images/blend.h"
#include "cli/magick/images/layout.h"
#include "cli/magick/values/color.h"
#include "ops/color/alpha.h"
#include "ops/color/conform.h"
#include "ops/color/extract.h"
#include "ops/color/flatten.h"
#include "ops/color/transparent.h"
#include "ops/engine/planner.h"
#include "ops/geometry/underlay.h"

enum {
    ALPHA_SET,
    ALPHA_ON,
    ALPHA_ACTIVATE,
    ALPHA_OFF,
    ALPHA_DEACTIVATE,
    ALPHA_OFF_IF_OPAQUE,
    ALPHA_OPAQUE,
    ALPHA_TRANSPARENT,
    ALPHA_BACKGROUND,
    ALPHA_COPY,
    ALPHA_SHAPE,
    ALPHA_REMOVE,
    ALPHA_EXTRACT,
    ALPHA_ASSOCIATE,
    ALPHA_DISASSOCIATE
};
#define ALPHA_NAMES                                                                                            \
    NAMES("Set", "On", "Activate", "Off", "Deactivate", "OffIfOpaque", "Opaque", "Transparent", "Background",  \
          "Copy", "Shape", "Remove", "Extract", "Associate", "Disassociate")

static Status parse_alpha(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    int choice = action->choice;
    action->style.has_dropped_alpha |= choice == ALPHA_DEACTIVATE || choice == ALPHA_ASSOCIATE;
    if (action->style.has_dropped_alpha && (choice == ALPHA_ACTIVATE || choice == ALPHA_DISASSOCIATE))
        return FAIL_USAGE(error, "gpuimg cannot bring back alpha that was turned off; Set gives an opaque one");
    if (choice == ALPHA_OFF_IF_OPAQUE) action->perform = drop_idle_channels;
    if (choice >= ALPHA_SHAPE) action->effect = MIXES_PIXELS;
    return STATUS_OK;
}

static Status plan_alpha_change(Plan *plan, AlphaChange change, Error *error) {
    return plan_add(plan, (Step){&alpha_op, &(AlphaParams){change}}, error);
}

static Status plan_on_background(Plan *plan, Color back, Error *error) {
    if (back.transparency == 0 || !has_alpha(&plan->shape))
        return plan_add(plan, (Step){&flatten_op, &(FlattenParams){back}}, error);
    TRY(plan_conform(plan, shape_for_color(plan->shape, back), error));
    return plan_add(plan, (Step){&underlay_op, &(UnderlayParams){back}}, error);
}

static Status plan_alpha(Plan *plan, const Action *action, Error *error) {
    int colors = color_channels(&plan->shape);
    switch (action->choice) {
    case ALPHA_EXTRACT:
        return plan_add(plan, (Step){&extract_op, &(ExtractParams){EXTRACT_ALPHA}}, error);
    case ALPHA_TRANSPARENT:
        return plan_fade(plan, 0, error);
    case ALPHA_REMOVE:
        return plan_on_background(plan, action->style.background, error);
    case ALPHA_ASSOCIATE:
        return plan_on_background(plan, (Color){.given = true}, error);
    case ALPHA_DISASSOCIATE:
        TRY(plan_alpha_change(plan, ALPHA_UNMULTIPLY, error));
        return plan_channels(plan, colors, false, error);
    case ALPHA_BACKGROUND:
        return plan_alpha_change(plan, ALPHA_FILL_HIDDEN, error);
    case ALPHA_COPY:
        return plan_alpha_change(plan, ALPHA_FROM_GRAY, error);
    case ALPHA_SHAPE:
        return plan_alpha_change(plan, ALPHA_AS_STENCIL, error);
    case ALPHA_OPAQUE:
        TRY(plan_channels(plan, colors, false, error));
        return plan_channels(plan, colors, true, error);
    default:
        return plan_channels(plan, colors, action->choice < ALPHA_OFF, error);
    }
}

static Status plan_transparent(Plan *plan, const Action *action, Error *error) {
    TransparentParams params = {action->color, action->style.fuzz, .inverts = action->name[0] == '+'};
    return plan_add(plan, (Step){&transparent_op, &params}, error);
}

static const Word words[] = {
    {"-alpha", "NAME", parse_alpha, .choices = ALPHA_NAMES, .role = ROLE_EARLY_OPERATOR, .plan = plan_alpha,
     .effect = MAPS_COLORS,
     .help = "Remove lays the image on `-background`, and Background gives that colour to transparent pixels. "
             "Copy makes alpha from gray, and Shape does so in that colour."},
    {"-matte", NULL, parse_alpha, .choices = ALPHA_NAMES, .implied = "Set", .role = ROLE_EARLY_OPERATOR,
     .plan = plan_alpha, .effect = MAPS_COLORS, .help = "The old names of `-alpha Set` and `-alpha Off`."},
    {"+matte", NULL, parse_alpha, .choices = ALPHA_NAMES, .implied = "Off", .role = ROLE_EARLY_OPERATOR,
     .plan = plan_alpha, .effect = MAPS_COLORS},
    {"-transparent", "COLOUR", parse_magick_color, ARGUMENT(color), .plan = plan_transparent,
     .effect = MAPS_COLORS, .help = "Clears the pixels that are within `-fuzz` of it, or with `+` all others."},
    {"+transparent", "COLOUR", parse_magick_color, ARGUMENT(color), .plan = plan_transparent,
     .effect = MAPS_COLORS},
    {0},
};

const WordGroup alpha_words = {"Alpha", words};
