/* BMP's many headers, read into one form and written in those that every decoder takes. */
#pragma once

#include "formats/stb/stb.h"

enum { BMP_RLE8 = 1, BMP_RLE4 = 2 };

typedef struct {
    int64_t width, height;
    bool top_down;
    int bits;
    int rle;                 /* 0, BMP_RLE8 or BMP_RLE4 */
    uint32_t masks[4];       /* red, green, blue, alpha; for 16 and 32 bits */
    uint8_t palette[256][4]; /* blue, green, red, 0; for up to 8 bits */
    int64_t pixels_at;
    double x_dpi, y_dpi;
} BmpHeader;

bool bmp_recognise(Input *input);
Status bmp_parse_header(FileView file, BmpHeader *header, Error *error);

/* For uncompressed rows that follow at once. */
void bmp_format_header(const BmpHeader *header, Bytes *out);
/* These change the header of a whole file, unless it has run out of memory. */
void bmp_set_resolution(Bytes *file, const Metadata *metadata);
/* To version 5's, which says that the colours are sRGB. */
void bmp_widen_header(Bytes *file);

static inline int64_t bmp_stride(const BmpHeader *header) {
    return ceil_div(header->width * header->bits, 32) * 4;
}
