/* Compression with libdeflate. Each function appends to `out`, and is safe from any thread. */
#pragma once

#include "ops/core/bytes.h"

enum { DEFLATE_FAST = 1, DEFLATE_THOROUGH = 6 };

/* About the size of the pieces that are compressed apart, in parallel. It is fixed so that the bytes of a
 * file do not depend on the thread count. */
enum { DEFLATE_PIECE_BYTES = 256 << 10 };

/* An entry for a format's table of options, into an int64_t whose default is DEFLATE_FAST. */
#define EFFORT_OPTION(field_offset)                                                                            \
    {                                                                                                          \
        "effort", 0, "N", parse_integer, (field_offset), 0, 9,                                                 \
            .help = "0 is quickest, and 9 gives the smallest file (default 1)"                                 \
    }

/* Returns libdeflate's level for an effort. Its levels from 10 up search for the best parse. */
static inline int deflate_level(int64_t effort) {
    return (int)(effort >= 8 ? effort + 2 : max64(effort, 1));
}

Status deflate_zlib(const uint8_t *data, size_t size, int level, Bytes *out, Error *error);
Status deflate_raw(const uint8_t *data, size_t size, int level, Bytes *out, Error *error);

/* Reworks the raw stream that fills `stream` so that another may follow it. */
Status deflate_leave_open(Bytes *stream, Error *error);
