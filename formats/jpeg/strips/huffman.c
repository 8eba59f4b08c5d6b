#include "formats/jpeg/strips/huffman.h"

enum { LOOKUP_SIZE = 1 << LOOKUP_BITS, LONGEST_RUN = 15 };

static HuffmanSymbol make_symbol(int code_bits, int meaning, bool is_dc) {
    int run = meaning >> 4, value_bits = meaning & 15;
    bool ends_block = !is_dc && value_bits == 0 && run != LONGEST_RUN;
    return (HuffmanSymbol){(uint8_t)(code_bits + value_bits), (uint8_t)(ends_block ? END_OF_BLOCK : run + 1),
                           (uint16_t)((1 << value_bits) - 1)};
}

static HuffmanSymbol make_group(const HuffmanTable *table, int bits) {
    HuffmanSymbol group = table->singles[bits];
    while (group.bits != 0 && group.advance <= GROUP_ADVANCE) {
        HuffmanSymbol next = table->singles[(int)((int64_t)bits << group.bits & (LOOKUP_SIZE - 1))];
        int code_bits = next.bits - __builtin_popcount(next.value_mask);
        if (next.bits == 0 || group.bits + code_bits > LOOKUP_BITS) break;
        group.bits += next.bits;
        group.advance += next.advance;
    }
    return group;
}

void huffman_build(HuffmanTable *table, const JpegDecodeCode *code, bool is_dc) {
    int limit = 0, count = 0, filled = 0;
    for (int length = 1; length <= 16; length++) {
        for (int i = 0; i < code->counts[length - 1]; i++, count++) {
            table->symbols[count] = make_symbol(length, code->symbols[count], is_dc);
            limit += 1 << (16 - length);
            while (length <= LOOKUP_BITS && filled < limit >> (16 - LOOKUP_BITS))
                table->singles[filled++] = table->symbols[count];
        }
        table->limits[length - 1] = limit;
        table->ends[length - 1] = count;
    }
    for (int bits = 0; !is_dc && bits < filled; bits++)
        table->groups[bits] = make_group(table, bits);
}

const HuffmanSymbol *huffman_search(const HuffmanTable *table, uint64_t window) {
    static const HuffmanSymbol invalid = {16, INVALID_CODE};
    int leading = (int)(window >> 48);
    for (int i = LOOKUP_BITS; i < 16; i++)
        if (leading < table->limits[i])
            return &table->symbols[table->ends[i] - 1 - ((table->limits[i] - 1 - leading) >> (15 - i))];
    return &invalid;
}
