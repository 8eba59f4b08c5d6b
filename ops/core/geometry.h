/* Sizes and places as they are written on the command line. */
#pragma once

#include "ops/core/image.h"
#include "ops/core/option.h"

typedef struct {
    int64_t width, height;
} Size;

typedef struct {
    int64_t x, y;
} Offset;

typedef struct {
    Size size;
    Offset at;
} Rectangle;

static inline Size size_of(const Shape *shape) {
    Size size = {shape->width, shape->height};
    return size;
}

static inline bool same_size(Size a, Size b) {
    return a.width == b.width && a.height == b.height;
}

/* Returns the part of a rectangle that lies in an image. A side may be 0. */
Rectangle part_inside(Rectangle rectangle, Size image);

Status parse_offset(const Option *option, const char *text, void *field, Error *error);    /* from +X+Y */
Status parse_rectangle(const Option *option, const char *text, void *field, Error *error); /* WxH[+X+Y] */
Status parse_size(const Option *option, const char *text, void *field, Error *error);      /* Size, from WxH */
/* These two store a Size, from N or NxM. A margin may be 0. */
Status parse_factors(const Option *option, const char *text, void *field, Error *error);
Status parse_margins(const Option *option, const char *text, void *field, Error *error);

/* A corner, a side or the centre, row by row. */
typedef enum {
    GRAVITY_UNSET = -1, /* for an op whose default depends on its other parameters */
    GRAVITY_NORTHWEST,
    GRAVITY_NORTH,
    GRAVITY_NORTHEAST,
    GRAVITY_WEST,
    GRAVITY_CENTER,
    GRAVITY_EAST,
    GRAVITY_SOUTHWEST,
    GRAVITY_SOUTH,
    GRAVITY_SOUTHEAST,
} Gravity;

/* Stores a Gravity, from a compass point such as southeast, south-east or se, or from center or centre. */
Status parse_gravity(const Option *option, const char *text, void *field, Error *error);

/* The entry for --gravity in a table of options. `field` is a Gravity in the struct `Params`. */
#define GRAVITY_OPTION(Params, field, text)                                                                    \
    { "gravity", 0, "G", parse_gravity, offsetof(Params, field), .choices = gravity_names, .help = (text) }
extern const char *const gravity_names[];

/* Returns the top left corner of `inner` when it is placed in `outer`, which may be the smaller. `offset` moves
 * it away from the sides that `gravity` names, or else right and down. Half of an odd difference in size rounds
 * towards zero, as in ImageMagick 7. */
Offset place_by_gravity(Size outer, Size inner, Gravity gravity, Offset offset);
