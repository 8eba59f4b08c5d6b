/* Lookup tables for a JPEG's Huffman codes. A window is the next bits of the stream, from its highest bit. */
#pragma once

#include "ops/codec/jpeg_decode.h"

/* A code word together with the value bits that follow it. */
typedef struct {
    _Alignas(4) uint8_t bits; /* of both; 0 where a lookup does not hold the symbol */
    uint8_t advance;          /* how many of the block's coefficients it accounts for */
    uint16_t value_mask;      /* as many ones as the value has bits */
} HuffmanSymbol;

enum {
    LOOKUP_BITS = 11,
    /* Two more values of `advance`. A block's total shows how it ended: at its last coefficient, properly by
     * END_OF_BLOCK or more, and in error by anything between. */
    INVALID_CODE = 64,
    END_OF_BLOCK = 128,
    MAX_BLOCK_ADVANCE = 64 + END_OF_BLOCK,
    /* A group or a pair advances by at most this much before its last symbol. */
    GROUP_ADVANCE = 10,
};

/* The coefficient that the first symbol of a pair stands for. */
typedef struct {
    uint8_t advance;
    int8_t value;
} HuffmanLead;

typedef struct {
    HuffmanSymbol singles[1 << LOOKUP_BITS];
    HuffmanSymbol groups[1 << LOOKUP_BITS]; /* several short AC symbols as one, for skipping */
    HuffmanSymbol pairs[1 << LOOKUP_BITS];  /* two AC symbols as one, with the second's value */
    HuffmanLead leads[1 << LOOKUP_BITS];    /* where a pair is a lone symbol, a harmless 0 */
    HuffmanSymbol symbols[256];             /* in the order of their code words */
    int limits[16]; /* the words of up to i + 1 bits, padded to 16 bits, lie below limits[i] */
    int ends[16];   /* and number ends[i] */
} HuffmanTable;

/* Takes a zeroed table, and a code that libjpeg-turbo has found sound. */
void huffman_build(HuffmanTable *table, const JpegDecodeCode *code, bool is_dc);

/* For code words longer than LOOKUP_BITS, and bits that are no code word. */
const HuffmanSymbol *huffman_search(const HuffmanTable *table, uint64_t window);

/* `lookup` is the table's singles, groups or pairs. */
static inline const HuffmanSymbol *huffman_find(const HuffmanTable *table, const HuffmanSymbol *lookup,
                                                uint64_t window) {
    const HuffmanSymbol *symbol = &lookup[window >> (64 - LOOKUP_BITS)];
    return __builtin_expect(symbol->bits != 0, 1) ? symbol : huffman_search(table, window);
}

/* `taken` ends with the symbol's bits. A value that starts with a 0 bit is negative. Signs are random, so there
 * is no branch on them. */
static inline int huffman_value(const HuffmanSymbol *symbol, uint64_t taken) {
    int mask = symbol->value_mask, bits = (int)(taken & symbol->value_mask);
    return bits - (mask & (2 * bits - mask) >> 31);
}
