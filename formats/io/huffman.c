#include "formats/io/huffman.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

/* Deflate allows codes of 15 bits. With 14, four of them and the 7 bits left over fit one 64-bit store. */
enum { END_OF_BLOCK = 256, SYMBOLS = 285, MAX_LENGTH = 14, HEADER_BYTES = 176 };

typedef struct {
    uint32_t counts[SYMBOLS];
    uint8_t lengths[SYMBOLS];
    uint16_t codes[SYMBOLS];
} Code;

/* Data is taken a word at a time. Words that only repeat the byte before them become one match. */
enum { WORD = 8, LONGEST_RUN = 256 };

static inline size_t run_at(const uint8_t *data, size_t at, size_t size) {
    size_t length = 0;
    while (at > 0 && at + length + WORD <= size && length < LONGEST_RUN &&
           memcmp(data + at + length, data + at + length - 1, WORD) == 0)
        length += WORD;
    return length;
}

/* A match's length, less 3, is a symbol for its top three bits, and then the other bits as they are. */
static inline unsigned extra_bits(size_t run) {
    return (unsigned)(29 - __builtin_clz((unsigned)run - 3));
}

static inline size_t run_symbol(size_t run) {
    return END_OF_BLOCK + 1 + 4 * extra_bits(run) + ((run - 3) >> extra_bits(run));
}

/* Returns the bits that matches take besides their symbols. There are four tables, because with one, equal
 * bytes would make each increment wait for the last. */
static uint64_t count_symbols(const uint8_t *data, size_t size, uint32_t *counts) {
    uint32_t tables[4][256] = {{0}};
    uint64_t other_bits = 0;
    size_t i = 0;
    for (size_t run = 0; i + WORD <= size; i += run ? run : WORD) {
        run = run_at(data, i, size);
        if (run) counts[run_symbol(run)]++, other_bits += extra_bits(run) + 1;
        for (size_t j = 0; j < WORD && !run; j++)
            tables[j % 4][data[i + j]]++;
    }
    for (; i < size; i++)
        tables[0][data[i]]++;
    for (int byte = 0; byte < 256; byte++)
        counts[byte] = tables[0][byte] + tables[1][byte] + tables[2][byte] + tables[3][byte];
    return other_bits;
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
    uint64_t leaves[SYMBOLS], bits = count_symbols(data, size, code->counts);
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

/* The lengths are themselves sent in a code, which here gives each of 0 to 15 four bits. Only the distance
 * 1 is used, but some decoders want a complete code, so there are two of one bit. */
static inline void put_header(BitWriter *writer, const Code *code) {
    enum { DYNAMIC_BLOCK = 2 << 1, DISTANCES = 2, LENGTH_SYMBOLS = 19, REPEAT_SYMBOLS = 3 };
    put_bits(writer, DYNAMIC_BLOCK, 3);
    put_bits(writer, SYMBOLS - 257, 5);
    put_bits(writer, DISTANCES - 1, 5);
    put_bits(writer, LENGTH_SYMBOLS - 4, 4);
    for (int i = 0; i < LENGTH_SYMBOLS; i++)
        put_bits(writer, i < REPEAT_SYMBOLS ? 0 : 4, 3);
    for (int symbol = 0; symbol < SYMBOLS + DISTANCES; symbol++)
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
    for (size_t run = 0; i + WORD <= size; i += run ? run : WORD) {
        run = run_at(data, i, size);
        if (run) {
            add_bits(&writer, code.codes[run_symbol(run)], code.lengths[run_symbol(run)]);
            put_bits(&writer, (run - 3) % (1U << extra_bits(run)),
                     extra_bits(run) + 1); /* and the distance's 0 */
            continue;
        }
        for (size_t j = 0; j < WORD; j++) {
            add_bits(&writer, code.codes[data[i + j]], code.lengths[data[i + j]]);
            if (j % 4 == 3) flush_bits(&writer);
        }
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
