/* A deflate block that gives frequent bytes short codes, and looks for no repeats but runs of one byte. A
 * filtered photograph has hardly any others, so it gets about as small as libdeflate's quick levels make it, in
 * a fraction of the time. */
#pragma once

#include "ops/core/bytes.h"

/* Returns about how many bytes huffman_block() would append. */
size_t huffman_block_size(const uint8_t *data, size_t size);

/* Appends a block that is not the last of its stream, and ends on a byte boundary. `size` is 1 to 2^32 - 1. */
Status huffman_block(const uint8_t *data, size_t size, Bytes *out, Error *error);
