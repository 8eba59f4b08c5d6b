/* What travels with an image besides its pixels. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/geometry.h"

/* How an image is shown as a frame of an animation. */
typedef struct {
    bool is_known;
    int delay_ms; /* until the next frame */
    int plays;    /* of the whole animation; 0 for ever */
} FrameTiming;

/* How a JPEG was compressed, so that a result can be given the same quality. */
typedef struct {
    uint8_t across, down; /* the sampling factors; 0 for an image from another format */
    uint16_t steps[64];   /* the quantisation table, row by row */
} JpegChannel;

/* The most that the ops so far may have done to an image. It decides which of its tags are still true. */
typedef enum { EDIT_NONE, EDIT_VALUES, EDIT_GEOMETRY } Edit;

/* How a file should state its resolution. Without a unit, the numbers give only a pixel's shape. */
typedef enum { STATED_AS_USUAL, STATED_PER_CM, STATED_BARE } ResolutionUnit;

/* Zeros mean that nothing is known. It owns its blocks of bytes, so copy it with metadata_copy(). */
typedef struct {
    Bytes icc;  /* the colour profile */
    Bytes exif; /* from its TIFF header on, without a container's label */
    Bytes xmp;
    Bytes iptc;  /* its fields, without Photoshop's wrapping */
    Bytes texts; /* comments and a PNG's named texts, as formats/metadata/texts.h lists them */
    Bytes tags;  /* a TIFF's ImageJ, OME and GeoTIFF tags, in a form that only the TIFF code reads */
    double x_dpi, y_dpi;
    ResolutionUnit unit;
    int orientation; /* as in EXIF */
    FrameTiming timing;
    JpegChannel jpeg_channels[3];
    bool was_lossless; /* in a format that can also be lossy */
    Edit edit;
    int palette_size; /* of the file; a gray PNG counts its levels. 0 for none. */
    /* For ImageMagick's words: the virtual canvas, and the image's place on it. */
    bool has_page, leaves_page_unwritten;
    Rectangle page;
    uint32_t maxval_before_linear; /* not 0 while the samples are in linear light */
    uint32_t maxval_before_fit;    /* once the picture has been fitted to its output's format */
} Metadata;

#define CM_PER_INCH 2.54
#define METRES_PER_INCH .0254

/* A resolution in the unit that `metadata` asks for. */
static inline double in_own_unit(const Metadata *metadata, double dpi) {
    return metadata->unit == STATED_PER_CM ? dpi / CM_PER_INCH : dpi;
}

/* Replaces what `to` holds. It fails only when memory runs out, now or while `from` was filled. */
Status metadata_copy(Metadata *to, const Metadata *from, Error *error);
/* Returns a copy that owns nothing, and so need not be freed. */
Metadata metadata_without_blocks(const Metadata *metadata);
/* Descriptions are the blocks that only tell of the picture, unlike those that say what its samples mean. */
bool metadata_has_descriptions(const Metadata *metadata);
void metadata_drop_descriptions(Metadata *metadata);
void metadata_drop_blocks(Metadata *metadata);
void metadata_free(Metadata *metadata);
