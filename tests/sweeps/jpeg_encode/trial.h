/* One picture with the settings to compress it, and what libjpeg-turbo makes of them. */
#pragma once

#include "ops/codec/jpeg_encode.h"

typedef enum { FLAT, SMOOTH, NOISE, SATURATED, CHECKERED, SPECKLED, CONTENTS } Content;

typedef struct {
    int width, height, channels, across, down;
    Content content;
    int quality;     /* 0 for random quantisation tables, one for each component */
    bool long_codes; /* Huffman tables in which every code has 16 bits */
    uint64_t seed;
} Trial;

void paint_picture(const Trial *trial, uint8_t *pixels);

/* Appends libjpeg-turbo's scan to `scan`, and gives the parameters that ask the op for the same. */
void compress_with_library(const Trial *trial, const uint8_t *pixels, JpegEncodeParams *params, Bytes *scan);
