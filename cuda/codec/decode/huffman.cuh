// Lookup tables for a JPEG's Huffman codes, and the reading of symbols with them.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "ops/codec/jpeg_decode.h"
}

constexpr uint32_t COEFFICIENTS = 64;

// A code word together with the value bits that follow it.
struct Symbol {
    uint32_t packed;

    // Values of advance() beside the 1 to 16 of a coefficient with its run of zeros. Both end a block.
    static constexpr uint32_t END_OF_BLOCK = COEFFICIENTS, INVALID = COEFFICIENTS + 1;

    __device__ static Symbol of(uint32_t code_bits, uint32_t value_bits, uint32_t advance) {
        return {(code_bits + value_bits) | value_bits << 5 | advance << 9};
    }
    __device__ uint32_t bits() const {
        return packed & 31;
    }
    __device__ uint32_t value_bits() const {
        return packed >> 5 & 15;
    }
    // How many of the block's coefficients it accounts for.
    __device__ uint32_t advance() const {
        return packed >> 9;
    }
    // `window` holds the stream from the symbol's first bit. A value that starts with a 0 bit is negative.
    __device__ int value(uint32_t window) const {
        uint32_t mask = (1U << value_bits()) - 1, raw = window >> (32 - bits()) & mask;
        return int(raw > mask / 2 ? raw : raw - mask);
    }
};

// One lookup finds nearly any symbol. Code words are assigned in order of length, so the long ones gather at
// the top of the range of 16-bit numbers: the table has an entry for each number there, and for each SHORT_BITS
// prefix below. The rare long word below the top has a zero entry, and is searched for.
struct alignas(16) HuffmanTable {
    static constexpr int SHORT_BITS = 10, TOP = 0x10000 - 512, SHORT_ENTRIES = TOP >> (16 - SHORT_BITS);
    static constexpr int ENTRIES = SHORT_ENTRIES + 0x10000 - TOP;

    uint16_t entries[ENTRIES];
    uint16_t symbols[256]; // in the order of their code words
    uint16_t limits[16];   // the words of up to i + 1 bits, padded to 16 bits, lie below limits[i]
    uint16_t ends[16];     // and number ends[i]

    __device__ Symbol find(uint32_t window) const {
        int leading = int(window >> 16);
        Symbol symbol = {entries[max(leading >> (16 - SHORT_BITS), leading - TOP + SHORT_ENTRIES)]};
        return symbol.packed != 0 ? symbol : search(leading, SHORT_BITS);
    }

    // For a code word that is known to have more than `shorter` bits.
    __device__ Symbol search(int leading, int shorter) const {
#pragma unroll 1
        for (int i = shorter; i < 16; i++)
            if (leading < limits[i]) return {symbols[ends[i] - 1 - ((limits[i] - 1 - leading) >> (15 - i))]};
        return Symbol::of(16, 0, Symbol::INVALID);
    }

    // Every thread calls it, on a table in shared memory. libjpeg-turbo has checked that the code is sound.
    __device__ void build(const JpegDecodeCode &code, bool is_dc) {
        uint32_t limit = 0, end = 0;
        for (uint32_t i = 0; i < 16; i++) {
            for (uint32_t n = threadIdx.x; n < code.counts[i]; n += blockDim.x) {
                uint32_t run = code.symbols[end + n] >> 4, value_bits = code.symbols[end + n] & 15;
                bool ends_block = !is_dc && value_bits == 0 && run != 15;
                symbols[end + n] =
                    Symbol::of(i + 1, value_bits, ends_block ? Symbol::END_OF_BLOCK : run + 1).packed;
            }
            limit += code.counts[i] << (15 - i);
            end += code.counts[i];
            if (threadIdx.x == 0) limits[i] = limit, ends[i] = end;
        }
        __syncthreads();
        for (int e = threadIdx.x; e < ENTRIES; e += blockDim.x) {
            bool is_top = e >= SHORT_ENTRIES;
            Symbol symbol = search(is_top ? e - SHORT_ENTRIES + TOP : e << (16 - SHORT_BITS), 0);
            entries[e] = is_top || symbol.bits() - symbol.value_bits() <= SHORT_BITS ? symbol.packed : 0;
        }
        __syncthreads();
    }
};

// The DC tables, and then the AC tables.
constexpr int HUFFMAN_TABLES = 2 * JPEG_CODES_PER_CLASS;

// Every thread calls it. The caller synchronises.
__device__ inline void copy_tables(HuffmanTable *to, const HuffmanTable *from, int count) {
    for (uint32_t i = threadIdx.x; i < count * sizeof(HuffmanTable) / sizeof(uint4); i += blockDim.x)
        reinterpret_cast<uint4 *>(to)[i] = reinterpret_cast<const uint4 *>(from)[i];
}

__device__ inline uint32_t swap_bytes(uint32_t word) {
    return __byte_perm(word, 0, 0x0123);
}

// Reads bits from the 32-bit words that `word_at(index)` gives, first bit highest. It fetches ahead of need, up
// to two words past the one that `position` is in.
template <class WordAt>
struct BitReader {
    WordAt word_at;
    uint32_t position, current, next, fetched;

    __device__ BitReader(WordAt words, uint32_t start)
        : word_at(words), position(start), current(words(start / 32)), next(words(start / 32 + 1)),
          fetched(words(start / 32 + 2)) {}

    __device__ uint32_t window() const {
        return __funnelshift_l(next, current, position);
    }

    // By fewer than 32 bits.
    __device__ void skip(uint32_t bits) {
        uint32_t before = position;
        position += bits;
        if ((before ^ position) & 32) current = next, next = fetched, fetched = word_at(position / 32 + 2);
    }
};
