/* A command is read into actions before any of them runs. An action is one operator, input or output, with the
 * settings that stood before it. */
#pragma once

#include "cli/magick/values/channel_set.h"
#include "cli/magick/values/file_name.h"
#include "ops/color/profile.h"
#include "ops/combine/composite.h"
#include "ops/combine/text.h"
#include "ops/engine/plan.h"

typedef enum {
    COMMAND_MAGICK,
    COMMAND_CONVERT,
    COMMAND_MOGRIFY,
    COMMAND_IDENTIFY,
    COMMAND_MONTAGE,
    COMMAND_COMPOSITE,
    COMMAND_COMPARE,
} MagickCommand;

/* The choices of a setting are in the order of its names in words/. */
enum { UNSET = -1 };
enum { COMPOSE_DISSOLVE = BLEND_COUNT, COMPOSE_BLEND, COMPOSE_COPY, COMPOSE_AS_ALPHA }; /* or a Blend */
enum { MEASURE_AE, MEASURE_MAE, MEASURE_MSE, MEASURE_RMSE, MEASURE_PAE, MEASURE_PSNR };
enum { UNITS_UNDEFINED, UNITS_PER_INCH, UNITS_PER_CENTIMETRE };

/* ImageMagick's settings. A number that was not given is UNSET, and a text NULL. */
typedef struct {
    int revision; /* counts the options so far, so that two styles of one number are equal */
    Gravity gravity;
    Color background, border_color, fill;
    double fuzz; /* in percent */
    int filter;  /* a Filter */
    int compose, metric;
    unsigned channels; /* as channel_set.h has them */
    bool no_dither, is_quiet, is_strict, restores_settings;
    bool has_dropped_alpha; /* an -alpha Deactivate or Associate has come before */

    const char *font, *label, *comment, *format;
    double point_size;

    /* For reading. */
    Geometry size;
    int64_t delay_ms, threads, memory_mb;
    Size largest_input; /* a side of 0 has no limit */

    /* For writing. */
    int64_t quality, depth, loop, first_scene;
    int interlace, units;
    int color_channels; /* as -type forces them, or 0 */
    Numbers density;
    const char *compression;
    bool writes_plain, splits_files;
    Defines defines;

    /* For the commands other than magick and convert. */
    Geometry geometry, tile, border;
    bool tiles_overlay;
    const char *folder, *extension;
} Style;

typedef struct Action Action;
typedef struct Session Session;

/* Adds to the plan of one image the steps that do the action. */
typedef Status (*Planner)(Plan *plan, const Action *action, Error *error);
/* Does the action to the session's list of images. */
typedef Status (*Performer)(Session *session, const Action *action, Error *error);

/* What a planner does to an image, from the most to the least. */
typedef enum {
    MIXES_PIXELS,  /* the result has no palette */
    MAPS_COLORS,   /* a palette stays one */
    MOVES_PIXELS,  /* and no sample gets a new value, so that one bit is still enough for a bitmap */
    SETS_METADATA, /* and a resize that follows may as well come first */
} Effect;

/* An operator needs images to work on. A few words are settings too, and so may come before any. */
typedef enum { ROLE_OPERATOR, ROLE_EARLY_OPERATOR, ROLE_INPUT, ROLE_OPEN, ROLE_CLOSE, ROLE_FREE } Role;

struct Action {
    const char *name; /* as it was typed */
    Role role;
    Performer perform; /* NULL to add the action to each image of the list */
    Planner plan;
    Effect effect;
    Style style;
    bool is_for_list; /* it works on the list as a whole */

    /* Where the word stands in the command, if its value has escapes that must wait for an image. The action is
     * then only a placeholder, which script_resume() replaces. */
    char *const *late_word;

    /* The word's values. */
    Geometry geometry;
    Numbers numbers;
    Color color;
    int choice;
    bool makes_gray, makes_bitmap, sets_colorspace;
    bool spares_outside; /* its blend clears nothing beside the overlay */
    int64_t count;
    const char *key, *text;
    FileName file;
    Operand *overlay; /* borrowed from the session */

    /* An op whose prepare() must have run on `prepared` before `plan` is called, or NULL. */
    const Op *preparer;
    union {
        TextParams lettering;
        ProfileParams profile;
    } prepared;
};

static inline Gravity gravity_or_corner(const Style *style) {
    return style->gravity == GRAVITY_UNSET ? GRAVITY_NORTHWEST : style->gravity;
}

/* Gives an image the resolution that -density and -units ask for, if they do. */
static inline void apply_density(const Style *style, Metadata *metadata) {
    if (!style->density.has[0]) return;
    double unit = style->units == UNITS_PER_CENTIMETRE ? CM_PER_INCH : 1;
    metadata->x_dpi = style->density.at[0] * unit;
    metadata->y_dpi = number_or(&style->density, 1, style->density.at[0]) * unit;
}

static inline TextStyle text_style(const Style *style) {
    enum { POINTS_PER_INCH = 72 };
    /* Scripts count on these, which come with most installations of ImageMagick. */
    static const char *const usual[] = {"Helvetica", "Arial",       "Times", "Times New Roman",
                                        "Courier",   "Courier New", NULL};
    double dpi = number_or(&style->density, 0, POINTS_PER_INCH);
    return (TextStyle){style->font, style->point_size * dpi / POINTS_PER_INCH, style->fill,
                       .loose_families = usual};
}
