/* Chooses the metadata that is written with a result: --keep, --strip and --dpi. */
#pragma once

#include "formats/core/format_options.h"
#include "formats/metadata/keep.h"
#include "ops/core/image.h"
#include "ops/core/metadata.h"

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

/* Leaves in `metadata` what `choice` keeps, made true of a result of this shape. Its orientation says how the
 * result's pixels lie, 0 or 1 if they are upright, and stays only if EXIF data is kept. `warning` is set to a
 * constant text if something that was asked for is lost. It fails if memory runs out or a library is missing.
 */
Status keep_result_metadata(Metadata *metadata, const Shape *shape, const MetadataChoice *choice,
                            const char **warning, Error *error);
