/* Draws a picture's rows from some row of MCUs down. We decode the coefficients, and libjpeg turns them into
 * pixels, so those are its own. */
#pragma once

#include "formats/jpeg/strips/stream.h"

typedef struct {
    struct jpeg_decompress_struct jpeg;
    JpegErrors errors;
    Error unread;
    const JpegStream *stream;
    JpegCursor cursor;
    JBLOCKARRAY blocks[3]; /* one row of MCUs */
    int components_seen;
    uint8_t header[48];
} JpegStrip;

/* `start` is the first MCU of a row. libjpeg takes that row for the top edge when it interpolates chroma. The
 * strip must be closed whatever the result. */
bool jpeg_strip_open(JpegStrip *strip, const JpegStream *stream, JpegCursor start);

/* Draws the next `count` rows, `stride` bytes apart. False at anything irregular, which ends the strip. */
bool jpeg_strip_read(JpegStrip *strip, int64_t count, uint8_t *pixels, int64_t stride);

void jpeg_strip_close(JpegStrip *strip);
