#include "formats/io/huffman.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* Deflate allows codes of 15 bits. With 14, four of them and the 7 bits left over fit one 64-bit store. */
enum { END_OF_BLOCK = 256, SYMBOLS = 257, MAX_LENGTH = 14, HEADER_BYTES = 160 };

typedef struct {
    uint32_t counts[SYMBOLS];
    uint8_t lengths[SYMBOLS];
    uint16_t codes[SYMBOLS];
} Code;

/* Four tables, because a run of one byte would make each increment wait for the last. */
static void count_bytes(const uint8_t *data, size_t size, uint32_t *counts) {
    uint32_t tables[4][256] = {{0}};
    size_t i = 0;
    for (; i + 4 <= size; i += 4)
        for (size_t t = 0; t < 4; t++)
            tables[t][data[i + t]]++;
    for (; i < size; i++)
        tables[0][data[i]]++;
    for (int byte = 0; byte < 256; byte++)
        counts[byte] = tables[0][byte] + tables[1][byte] + tables[2][byte] + tables[3][byte];
}

static int compare_keys(const void *a, const void *b) {
    return (*(const uint64_t *)a > *(const uint64_t *)b) - (*(const uint64_t *)a < *(const uint64_t *)b);
}

/* Huffman's algorithm, on leaves that are sorted by weight: the nodes that it makes are then sorted too.
 * Each leaf is a count times 2^16 plus a symbol. Returns false if a code is too long. */
static bool find_lengths(const uint64_t *leaves, int count, uint64_t least_weight, uint8_t *lengths) {
    uint64_t weights[2 * SYMBOLS] = {0};
    int parents[2 * SYMBOLS] = {0}, depths[2 * SYMBOLS] = {0}, root = 2 * count - 2;
    for (int i = 0; i < count; i++)
        weights[i] = leaves[i] >> 16 > least_weight ? leaves[i] >> 16 : least_weight;
    for (int made = count, leaf = 0, node = count; made <= root; made++)
        for (int side = 0; side < 2; side++) {
            int child = leaf < count && (node == made || weights[leaf] <= weights[node]) ? leaf++ : node++;
            weights[made] += weights[child];
            parents[child] = made;
        }
    for (int i = root - 1; i >= 0; i--) {
        depths[i] = depths[parents[i]] + 1;
        if (depths[i] > MAX_LENGTH) return false;
        if (i < count) lengths[leaves[i] & 0xffff] = (uint8_t)depths[i];
    }
    return true;
}

static uint16_t reversed(uint32_t code, int length) {
    uint32_t result = 0;
    for (int bit = 0; bit < length; bit++)
        result = result << 1 | (code >> bit & 1);
    return (uint16_t)result;
}

/* Returns the size of the coded data. */
static size_t choose_lengths(const uint8_t *data, size_t size, Code *code) {
    *code = (Code){.counts[END_OF_BLOCK] = 1};
    count_bytes(data, size, code->counts);
    uint64_t leaves[SYMBOLS], bits = 0;
    int count = 0;
    for (uint64_t symbol = 0; symbol < SYMBOLS; symbol++)
        if (code->counts[symbol] > 0) leaves[count++] = (uint64_t)code->counts[symbol] << 16 | symbol;
    qsort(leaves, (size_t)count, sizeof *leaves, compare_keys);
    /* Rare bytes count as more frequent until their codes are short enough. */
    for (uint64_t least = 1 + (size >> MAX_LENGTH); !find_lengths(leaves, count, least, code->lengths);)
        least *= 2;
    for (int symbol = 0; symbol < SYMBOLS; symbol++)
        bits += (uint64_t)code->counts[symbol] * code->lengths[symbol];
    return bits / 8;
}

/* The lengths decide the codes, which count up from the shortest. They are sent highest bit first. */
static void assign_codes(Code *code) {
    uint32_t next = 0;
    for (int length = 1; length <= MAX_LENGTH; length++, next *= 2)
        for (int symbol = 0; symbol < SYMBOLS; symbol++)
            if (code->lengths[symbol] == length) code->codes[symbol] = reversed(next++, length);
}

typedef struct {
    uint8_t *next;
    uint64_t bits;
    unsigned count;
} BitWriter;

static inline void add_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    writer->bits |= bits << writer->count;
    writer->count += count;
}

static inline void flush_bits(BitWriter *writer) {
    memcpy(writer->next, &(uint64_t){htole64(writer->bits)}, sizeof(uint64_t));
    writer->next += writer->count / 8;
    writer->bits >>= writer->count / 8 * 8;
    writer->count %= 8;
}

static inline void put_bits(BitWriter *writer, uint64_t bits, unsigned count) {
    add_bits(writer, bits, count);
    flush_bits(writer);
}

/* The lengths are themselves sent in a code, which here gives each of 0 to 15 four bits. */
static inline void put_header(BitWriter *writer, const Code *code) {
    enum { DYNAMIC_BLOCK = 2 << 1, UNUSED_DISTANCES = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put_bits(writer, DYNAMIC_BLOCK, 3);
    put_bits(writer, SYMBOLS - 257, 5);
    put_bits(writer, UNUSED_DISTANCES - 1, 5);
    put_bits(writer, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(writer, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS + UNUSED_DISTANCES; symbol++)
        put_bits(writer, reversed(symbol < SYMBOLS ? code->lengths[symbol] : 1, 4), 4);
}

size_t huffman_block_size(const uint8_t *data, size_t size) {
    Code code;
    return choose_lengths(data, size, &code) + HEADER_BYTES;
}

Status huffman_block(const uint8_t *data, size_t size, Bytes *out, Error *error) {
    Code code;
    BitWriter writer = {bytes_extend(out, choose_lengths(data, size, &code) + HEADER_BYTES)};
    if (!writer.next) return FAIL_MEMORY(error);
    assign_codes(&code);
    put_header(&writer, &code);
    size_t i = 0;
    for (; i + 4 <= size; i += 4) {
        for (size_t j = i; j < i + 4; j++)
            add_bits(&writer, code.codes[data[j]], code.lengths[data[j]]);
        flush_bits(&writer);
    }
    for (; i < size; i++)
        put_bits(&writer, code.codes[data[i]], code.lengths[data[i]]);
    put_bits(&writer, code.codes[END_OF_BLOCK], code.lengths[END_OF_BLOCK]);
    /* An empty stored block reaches the byte boundary: three zero bits, padding, a length of 0 and its
     * complement. */
    put_bits(&writer, 0, 3);
    put_bits(&writer, 0, -writer.count % 8);
    put_bits(&writer, 0xffff0000, 32);
    out->size = (size_t)(writer.next - out->data);
    return STATUS_OK;
}
