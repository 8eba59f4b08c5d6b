/* A deflate block that only gives frequent bytes short codes, and looks for no repeats. A filtered photograph
 * has hardly any, so this makes it as small as libdeflate's quick levels do, in a fraction of the time. */
#pragma once

#include "ops/core/bytes.h"

/* Returns about how many bytes huffman_block() would append. */
size_t huffman_block_size(const uint8_t *data, size_t size);

/* Appends a block, of less than 4 GiB, that is not the last of its stream and ends on a byte boundary. */
Status huffman_block(const uint8_t *data, size_t size, Bytes *out, Error *error);
