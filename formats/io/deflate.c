#include "formats/io/deflate.h"

#include <libdeflate.h>
#include <zlib.h>

static Status compress_with(size_t (*method)(struct libdeflate_compressor *, const void *, size_t, void *,
                                             size_t),
                            const uint8_t *data, size_t size, int level, Bytes *out, Error *error) {
    struct libdeflate_compressor *compressor = libdeflate_alloc_compressor(level);
    if (!compressor) return FAIL_MEMORY(error);
    size_t bound = libdeflate_zlib_compress_bound(compressor, size);
    uint8_t *room = bytes_extend(out, bound);
    if (room) out->size -= bound - method(compressor, data, size, room, bound);
    libdeflate_free_compressor(compressor);
    return bytes_status(out, error);
}

Status deflate_zlib(const uint8_t *data, size_t size, int level, Bytes *out, Error *error) {
    return compress_with(libdeflate_zlib_compress, data, size, level, out, error);
}

Status deflate_raw(const uint8_t *data, size_t size, int level, Bytes *out, Error *error) {
    return compress_with(libdeflate_deflate_compress, data, size, level, out, error);
}

/* The bits at which the last block starts and ends. Only decoding finds them; zlib can stop at each block. */
static bool find_last_block(const Bytes *stream, uint64_t *start, uint64_t *end) {
    enum { UNUSED_BITS = 63, IN_LAST_BLOCK = 64, AT_BLOCK_END = 128 };
    uint8_t discarded[DEFLATE_PIECE_BYTES / 2];
    z_stream inflater = {.next_in = stream->data, .avail_in = (uInt)stream->size};
    bool going = inflateInit2(&inflater, -MAX_WBITS) == Z_OK, found = false;
    for (*start = *end = 0; going && !found;) {
        inflater.next_out = discarded;
        inflater.avail_out = sizeof discarded;
        going = inflate(&inflater, Z_BLOCK) == Z_OK;
        if (!(inflater.data_type & AT_BLOCK_END)) continue;
        *start = *end;
        *end = 8 * inflater.total_in - (uint64_t)(inflater.data_type & UNUSED_BITS);
        found = inflater.data_type & IN_LAST_BLOCK;
    }
    inflateEnd(&inflater);
    return found;
}

/* libdeflate always ends its stream. This clears the last block's "final" bit, and adds an empty stored block
 * to reach a byte boundary: three zero bits, padding, a length of 0 and its complement. */
Status deflate_leave_open(Bytes *stream, Error *error) {
    uint64_t start = 0, end = 0;
    if (!find_last_block(stream, &start, &end)) return FAIL(error, "cannot join compressed pieces");
    stream->data[start / 8] &= (uint8_t) ~(1U << start % 8);
    stream->size = (end + 7) / 8;
    if (end % 8 != 0) stream->data[end / 8] &= (uint8_t)((1U << end % 8) - 1);
    if (stream->size * 8 - end < 3) bytes_append(stream, "", 1);
    bytes_append(stream, "\0\0\xff\xff", 4);
    return bytes_status(stream, error);
}
