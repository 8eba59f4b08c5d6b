/* Turns rows of pixels into the strips of a TIFF page. Threads do this side by side. */
#pragma once

#include "formats/core/encoder.h"

typedef enum {
    AS_PLAIN,
    AS_LZW,
    AS_DEFLATE,
    AS_ZSTD,
    AS_FAX,
    AS_JPEG,
    AS_PACKBITS,
    AS_LZMA,
    AS_OLD_FAX
} Compression;

/* The parameters of every encoder that is passed here. */
typedef struct {
    int compression;
    int64_t effort, jpeg_quality;
    bool unscaled, one_bit;
} TiffParams;

static inline Compression compression_of(const Encoder *encoder) {
    return (Compression)((const TiffParams *)encoder->params)->compression;
}

static inline bool is_fax(Compression compression) {
    return compression == AS_FAX || compression == AS_OLD_FAX;
}

/* Of one sample. */
int tiff_stored_bits(const Encoder *encoder);
bool tiff_uses_predictor(const Encoder *encoder);
int64_t tiff_rows_in_strip(const Encoder *encoder);

/* Appends each strip's size, as a size_t, and then its bytes. With AS_DEFLATE those are compressed already;
 * otherwise they are laid out for libtiff to compress. */
Status tiff_encode_strips(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error);
