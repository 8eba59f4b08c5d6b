/* Chooses the metadata that is written with a result: --keep, --strip and --dpi. */
#pragma once

#include "formats/core/format_options.h"
#include "ops/core/image.h"
#include "ops/core/metadata.h"

/* The words of --keep, in their order. */
enum {
    KEEP_ICC = 1 << 0,
    KEEP_DPI = 1 << 1,
    KEEP_EXIF = 1 << 2, /* without the position */
    KEEP_GPS = 1 << 3,
    KEEP_XMP = 1 << 4,
    KEEP_COPYRIGHT = 1 << 5,
    KEEP_TAGS = 1 << 6,
    KEEP_ALL = (1 << 7) - 1,
};

/* Zeros ask for the default, which is the profile and the resolution. */
typedef struct {
    unsigned keep; /* KEEP_ bits */
    bool strip;    /* nothing is kept but what `keep` names */
    double dpi;    /* replaces the resolution */
} MetadataChoice;

/* The options that every format has. They parse into a MetadataChoice. */
extern const Option metadata_options[];

/* Whether `options` leave the colour profile out. The pixels should then be converted to sRGB first. */
bool strips_profile(const FormatOptions *options);

/* Leaves in `metadata` what `choice` keeps, made true of a result of this shape. On entry its orientation says
 * how the result's pixels lie: 0 or 1 if they are upright. It fails if memory runs out or libexif is needed and
 * missing. */
Status keep_result_metadata(Metadata *metadata, const Shape *shape, const MetadataChoice *choice, Error *error);
