/* ImageMagick's geometry, WxH+X+Y with flags, and the sizes that it stands for. */
#pragma once

#include "ops/core/geometry.h"

typedef struct {
    bool is_given;
    double width, height; /* 0 where one is left out */
    Offset at;
    bool has_width, has_height, has_separator, has_offset;
    bool is_ratio; /* W:H */
    /* The flags % @ ! ^ > < and #, which may stand anywhere. */
    bool is_percent, is_area, is_exact, covers, only_shrinks, only_enlarges, pads;
} Geometry;

Status parse_geometry(const Option *option, const char *text, void *field, Error *error);

/* The sides as they were typed, rounded. */
Size typed_size(const Geometry *geometry);
/* What -resize makes of an image. A side may be 0. */
Size resized_size(const Geometry *geometry, Size image);
/* The size of the rectangle of -crop or -extent. A side that was left out is 0. */
Size region_size(const Geometry *geometry, Size image);
/* What -border adds to each side, and -shave removes. */
Size margin_size(const Geometry *geometry, Size image);

/* As place_by_gravity(), but a half pixel is dropped after the offset has been added, and not before. */
Offset place_with_offset(Size outer, Size inner, Gravity gravity, Offset offset);

enum { LONGEST_VALUE = 127 };

/* Copies `text` without the characters of `dropped`. False if that is too long to be a value. */
bool copy_without(const char *text, const char *dropped, char copy[LONGEST_VALUE + 1]);

/* A list such as 0x1.5+1+0.02 or 10%,90%,1.2, where one percent sign counts for all. */
typedef struct {
    double at[4];
    bool has[4], is_percent;
} Numbers;

/* The option's `max` is how many there may be. */
Status parse_numbers(const Option *option, const char *text, void *field, Error *error);

static inline double number_or(const Numbers *numbers, int index, double otherwise) {
    return numbers->has[index] ? numbers->at[index] : otherwise;
}

/* ImageMagick's white, on which a level without a percent sign is counted whatever the image's depth. */
#define QUANTUM_RANGE 65535.

static inline double as_percent(const Numbers *numbers, int index) {
    return numbers->is_percent ? numbers->at[index] : numbers->at[index] * 100 / QUANTUM_RANGE;
}
