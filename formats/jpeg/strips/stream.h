/* A baseline JPEG's scan as a plain stream of bits in memory, which any number of threads can read from any
 * MCU. An MCU is the group of 8x8 blocks that covers one small rectangle of the picture in all components. */
#pragma once

#include "formats/jpeg/jpeg_errors.h"
#include "formats/jpeg/strips/huffman.h"
#include "ops/engine/rows.h"

typedef struct {
    JpegDecodeParams params;
    int64_t mcus;
    int64_t interval_mcus; /* between restarts; a scan without them is one interval */
    Buffer data;           /* without stuffing and markers */
    Bytes interval_ends;   /* an int64_t for each, in bits of the data */
    HuffmanTable dc_tables[JPEG_CODES_PER_CLASS], ac_tables[JPEG_CODES_PER_CLASS];
    uint8_t places[MAX_BLOCK_ADVANCE]; /* in a block, of each coefficient in zigzag order */
} JpegStream;

/* The start of an MCU. */
typedef struct {
    int64_t mcu, position;
    uint16_t dc[3]; /* each component's latest DC coefficient, to which the next difference is added */
} JpegCursor;

/* Takes a zeroed stream, which must be closed whatever the result. `scan` reads the file from the start of the
 * scan's data. False if it cannot be read, or its markers are not exactly those expected. */
bool jpeg_stream_open(JpegStream *stream, const JpegDecodeParams *params, RowReader *scan);
void jpeg_stream_close(JpegStream *stream);

/* Where an interval starts, in bits. The one after the last starts at the stream's end. */
int64_t jpeg_interval_start(const JpegStream *stream, int64_t interval);

/* Moves past one MCU, heedless of restarts. It is safe on any bits, and stays put past the stream's end. */
void jpeg_skip_mcu(const JpegStream *stream, JpegCursor *cursor);

/* Decodes a row of MCUs into each component's rows of blocks. False at anything irregular. */
bool jpeg_read_mcu_row(const JpegStream *stream, JpegCursor *cursor, const JBLOCKARRAY *blocks);
