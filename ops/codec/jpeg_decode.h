/* Decodes a baseline JPEG's scan on the card, to the pixels that libjpeg-turbo gives. It has no CPU code. */
#pragma once

#include "ops/engine/op.h"

/* The kernels count the scan's bits in 32-bit numbers. */
enum { JPEG_MAX_SCAN_BYTES = 256 << 20 };

/* A baseline file has up to two Huffman codes for DC coefficients and two for AC. */
enum { JPEG_CODES_PER_CLASS = 2 };

/* A Huffman code as the file states it. An unused one is all zeros. */
typedef struct {
    uint8_t counts[16];   /* how many code words have 1, 2, ... 16 bits */
    uint8_t symbols[256]; /* what they stand for, shortest first */
} JpegDecodeCode;

typedef struct {
    int across, down;     /* its blocks in one MCU: 1 or 2 each way */
    int side;             /* a block becomes side x side samples: 1, 2, 4 or 8 */
    int width, height;    /* in such samples */
    int dc_code, ac_code; /* indices into the parameters' codes */
    uint16_t steps[64];   /* of the quantiser, row by row */
} JpegDecodeComponent;

/* Plain data, which jpeg_split() reads from a file's header. */
typedef struct {
    int channels;                      /* 1 for gray, or 3 for YCbCr, which becomes RGB */
    JpegDecodeComponent components[3]; /* the first has the picture's size; the others are sampled alike */
    int mcus_across, mcus_down;
    int restart_interval; /* in MCUs; 0 for none */
    JpegDecodeCode dc_codes[JPEG_CODES_PER_CLASS], ac_codes[JPEG_CODES_PER_CLASS];
} JpegDecodeParams;

/* What the kernels leave in the band's note. Of several doubts, the last in this list is kept. */
typedef enum { JPEG_DECODED, JPEG_EXTREME, JPEG_DAMAGED, JPEG_SLOW_TO_SYNCHRONISE } JpegVerdict;

/* Its input is a list of bytes: the file from the start of the scan's data, up to the end marker or beyond.
 * For any verdict but JPEG_DECODED, finish() fails with FAULT_DECLINED and the output must be thrown away. */
extern const Op jpeg_decode_op;
