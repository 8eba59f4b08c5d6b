/* What the formats that write animations share. */
#pragma once

#include "formats/core/encoder.h"
#include "ops/core/geometry.h"

enum { NOT_GIVEN = -1, MAX_DELAY_MS = 655350 /* GIF's limit */, MAX_PLAYS = 65535 };

typedef struct {
    int64_t delay_ms, plays; /* either may be NOT_GIVEN */
    bool whole_frames;
} AnimationParams;

/* clang-format off */
#define ANIMATION_DEFAULTS {NOT_GIVEN, NOT_GIVEN}

/* Entries for a table of options, whose parameters are a `type` with an AnimationParams named `animation`. */
#define ANIMATION_OPTIONS(type) \
    {"delay", 0, "MS", parse_integer, offsetof(type, animation.delay_ms), 0, MAX_DELAY_MS, \
     .help = "milliseconds that each frame is shown (default: the input's, or 100)"}, \
    {"loop", 0, "N", parse_integer, offsetof(type, animation.plays), 0, MAX_PLAYS, \
     .help = "times that an animation plays, with 0 for ever (default: the input's, or 0)"}, \
    {"whole-frames", .offset = offsetof(type, animation.whole_frames), \
     .help = "store each frame whole, and not only the part that has changed"}
/* clang-format on */

/* The current image's timing, with what `params` give in place of its own. Images that have none are shown ten
 * a second, for ever. */
FrameTiming frame_timing(const Encoder *encoder, const AnimationParams *params);

/* Refuses the current image unless it has the first one's size, which is kept in `first`. */
Status check_frame_size(const Encoder *encoder, Size *first, Error *error);

/* The smallest area that holds every pixel in which two frames of one shape differ. If there is none it is the
 * first pixel, since a frame cannot be empty. */
Rectangle changed_area(const Shape *shape, const uint8_t *before, const uint8_t *after);
