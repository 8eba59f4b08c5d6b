/* Decodes a baseline JPEG on any number of CPU threads, to the pixels that libjpeg-turbo gives. */
#pragma once

#include "ops/codec/jpeg_decode.h"
#include "ops/engine/rows.h"

typedef struct JpegStrips JpegStrips;

/* It reads all of `scan`, which is the file from the start of the scan's data, and later holds about
 * `bytes_a_thread` of pixels for each thread. NULL if the file is better left to libjpeg-turbo. */
JpegStrips *jpeg_strips_open(const JpegDecodeParams *params, RowReader *scan, int threads,
                             int64_t bytes_a_thread);

/* Takes each row once, in order. False at anything irregular: the rows before these were right, and
 * libjpeg-turbo must judge the rest. */
bool jpeg_strips_read(JpegStrips *strips, RowRange rows, uint8_t *pixels);

/* It takes NULL. */
void jpeg_strips_close(JpegStrips *strips);
