#include "formats/jpeg/strips/huffman.h"

enum { LOOKUP_SIZE = 1 << LOOKUP_BITS, LONGEST_RUN = 15 };

static HuffmanSymbol make_symbol(int code_bits, int meaning, bool is_dc) {
    int run = meaning >> 4, value_bits = meaning & 15;
    bool ends_block = !is_dc && value_bits == 0 && run != LONGEST_RUN;
    return (HuffmanSymbol){(uint8_t)(code_bits + value_bits), (uint8_t)(ends_block ? END_OF_BLOCK : run + 1),
                           (uint16_t)((1 << value_bits) - 1)};
}

/* Adds to `group` the symbol that follows it, if that one's code word is within the lookup's `bits`. */
static bool extend(const HuffmanTable *table, int bits, HuffmanSymbol *group) {
    if (group->bits == 0 || group->advance > GROUP_ADVANCE) return false;
    HuffmanSymbol next = table->singles[(int)((int64_t)bits << group->bits & (LOOKUP_SIZE - 1))];
    int code_bits = next.bits - __builtin_popcount(next.value_mask);
    if (next.bits == 0 || group->bits + code_bits > LOOKUP_BITS) return false;
    *group = (HuffmanSymbol){(uint8_t)(group->bits + next.bits), (uint8_t)(group->advance + next.advance),
                             next.value_mask};
    return true;
}

static void join_symbols(HuffmanTable *table, int bits) {
    HuffmanSymbol first = table->singles[bits];
    table->pairs[bits] = first;
    table->leads[bits] = (HuffmanLead){1, 0};
    if (first.value_mask <= INT8_MAX && extend(table, bits, &table->pairs[bits])) {
        int value = huffman_value(&first, (uint64_t)bits >> (LOOKUP_BITS - first.bits));
        table->leads[bits] = (HuffmanLead){first.advance, (int8_t)value};
    }
    table->groups[bits] = table->pairs[bits];
    while (extend(table, bits, &table->groups[bits]))
        continue;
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
    for (int bits = 0; !is_dc && bits < LOOKUP_SIZE; bits++)
        join_symbols(table, bits);
}

const HuffmanSymbol *huffman_search(const HuffmanTable *table, uint64_t window) {
    static const HuffmanSymbol invalid = {16, INVALID_CODE};
    int leading = (int)(window >> 48);
    for (int i = LOOKUP_BITS; i < 16; i++)
        if (leading < table->limits[i])
            return &table->symbols[table->ends[i] - 1 - ((table->limits[i] - 1 - leading) >> (15 - i))];
    return &invalid;
}
