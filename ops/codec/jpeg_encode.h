/* The op that compresses a picture on the card, into the very bytes that libjpeg-turbo gives.
 *
 * Its input is 8-bit gray or RGB, of a size that JPEG can hold. Its output is a list of bytes: the one scan of
 * a baseline JPEG, which stands between the scan's header and the end marker. It has no CPU function, because
 * libjpeg-turbo is that. If the scan outgrows the planned list, the op fails with FAULT_DECLINED. */
#pragma once

#include "ops/engine/op.h"

extern const Op jpeg_encode_op;

enum { JPEG_LONGEST_CODE = 16 };

/* A Huffman table, as a file states it. It must have a code for every symbol that baseline JPEG can need. */
typedef struct {
    uint8_t counts[JPEG_LONGEST_CODE]; /* of the codes of 1 bit, 2 bits and so on */
    uint8_t symbols[256];              /* in the order of their codes */
} JpegCodeList;

typedef struct {
    /* How many pixels share one chroma sample: 1 by 1, 2 by 1 or 2 by 2. Gray has 1 by 1. */
    int across, down;
    uint8_t steps[3][64];      /* the quantisation table of each component, row by row; no step is 0 */
    JpegCodeList dc[2], ac[2]; /* for luma, and for chroma */
} JpegEncodeParams;
