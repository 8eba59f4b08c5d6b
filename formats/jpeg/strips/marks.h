/* Finds where any MCU of a stream starts, without one thread having to read up to it. */
#pragma once

#include "formats/jpeg/strips/stream.h"

/* Cursors at short distances, in order. A stream with restarts needs none. */
typedef struct {
    JpegCursor *cursors; /* from malloc() */
    int64_t count;
} JpegMarks;

/* False if memory runs out, or restarts are too far apart to be of use. */
bool jpeg_lay_marks(JpegMarks *marks, const JpegStream *stream, int threads);

/* The answer is right if all earlier MCUs are regular, and safe to read from in any case. */
JpegCursor jpeg_find_mcu(const JpegMarks *marks, const JpegStream *stream, int64_t mcu);
