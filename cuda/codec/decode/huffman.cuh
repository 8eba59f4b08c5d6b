// Lookup tables for a JPEG's Huffman codes, and the reading of bits for them.
#pragma once

#include "cuda/core/launch.cuh"

extern "C" {
#include "ops/codec/jpeg_decode.h"
}

constexpr uint32_t COEFFICIENTS = 64;

// A code word together with the value bits that follow it. All zeros means that a lookup did not find it.
struct Symbol {
    uint32_t packed;

    // Values of advance() beside the 1 to 16 of a coefficient with its run of zeros. Both end a block.
    static constexpr uint32_t END_OF_BLOCK = COEFFICIENTS, INVALID = COEFFICIENTS + 1;
    static constexpr uint32_t MAX_BITS = 31;

    __device__ static Symbol of(uint32_t code_bits, uint32_t value_bits, uint32_t advance) {
        return {(code_bits + value_bits) | value_bits << 5 | advance << 9};
    }
    __device__ uint32_t bits() const {
        return packed & 31;
    }
    __device__ uint32_t value_bits() const {
        return packed >> 5 & 15;
    }
    __device__ uint32_t code_bits() const {
        return bits() - value_bits();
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

// Finds nearly any symbol in one step. Code words are assigned in order of length, so the long ones gather at
// the top of the range of 16-bit numbers: there is an entry for each number there, and for each SHORT_BITS
// prefix below. Only the rare long word below the top is not found.
struct alignas(16) Lookup {
    static constexpr int SHORT_BITS = 10, TOP = 0x10000 - 512, SHORT_ENTRIES = TOP >> (16 - SHORT_BITS);
    static constexpr int ENTRIES = SHORT_ENTRIES + 0x10000 - TOP;

    uint16_t entries[ENTRIES];

    __device__ Symbol find(uint32_t window) const {
        return {entries[max(int(window >> (32 - SHORT_BITS)), int(window >> 16) - TOP + SHORT_ENTRIES)]};
    }

    // Every thread calls it. `entry_for` gets a window, and how many of its bits the entry stands for.
    template <class EntryFor>
    __device__ void fill(EntryFor entry_for) {
        for (uint32_t e = threadIdx.x; e < ENTRIES; e += blockDim.x) {
            Symbol symbol = e < SHORT_ENTRIES ? entry_for(e << (32 - SHORT_BITS), SHORT_BITS)
                                              : entry_for((e - SHORT_ENTRIES + TOP) << 16, 16);
            entries[e] = symbol.packed;
        }
        __syncthreads();
    }
};

struct HuffmanTable {
    Lookup lookup;
    uint16_t symbols[256]; // in the order of their code words
    uint16_t limits[16];   // the words of up to i + 1 bits, padded to 16 bits, lie below limits[i]
    uint16_t ends[16];     // and number ends[i]

    __device__ Symbol find(uint32_t window) const {
        Symbol symbol = lookup.find(window);
        return symbol.packed != 0 ? symbol : search(window, Lookup::SHORT_BITS);
    }

    // For a code word that is known to have more than `shorter` bits.
    __device__ Symbol search(uint32_t window, int shorter) const {
        int leading = int(window >> 16);
#pragma unroll 1
        for (int i = shorter; i < 16; i++)
            if (leading < limits[i]) return {symbols[ends[i] - 1 - ((limits[i] - 1 - leading) >> (15 - i))]};
        return Symbol::of(16, 0, Symbol::INVALID);
    }

    // Every thread calls it, on a table in shared memory. libjpeg-turbo has checked that the code is sound.
    __device__ void build(const JpegDecodeCode &code, bool is_dc) {
        uint32_t limit = 0, end = 0;
        for (uint32_t i = 0; i < 16; i++) {
            for (uint32_t n = end + threadIdx.x; n < end + code.counts[i]; n += blockDim.x) {
                uint32_t run = code.symbols[n] >> 4, value_bits = code.symbols[n] & 15;
                bool ends_block = !is_dc && value_bits == 0 && run != 15;
                symbols[n] = Symbol::of(i + 1, value_bits, ends_block ? Symbol::END_OF_BLOCK : run + 1).packed;
            }
            limit += code.counts[i] << (15 - i);
            end += code.counts[i];
            if (threadIdx.x == 0) limits[i] = limit, ends[i] = end;
        }
        __syncthreads();
        lookup.fill([&](uint32_t window, uint32_t known_bits) {
            Symbol symbol = search(window, 0);
            return symbol.code_bits() <= known_bits ? symbol : Symbol{0};
        });
    }
};

// Where AC values are not wanted, a group of short symbols is skipped as if it were one. Before its last symbol
// it advances by at most this much, so it cannot run past the end of a block that has more coefficients left.
constexpr uint32_t GROUP_ADVANCE = 7;

// Every thread calls it.
__device__ inline void build_groups(Lookup &groups, const Lookup &singles) {
    groups.fill([&](uint32_t window, uint32_t known_bits) {
        Symbol group = singles.find(window);
        while (group.packed != 0 && group.advance() <= GROUP_ADVANCE && group.bits() < known_bits) {
            Symbol next = singles.find(window << group.bits());
            if (next.packed == 0 || group.bits() + next.code_bits() > known_bits) break;
            group = Symbol::of(group.bits() + next.bits(), 0,
                               next.advance() + (next.advance() < Symbol::END_OF_BLOCK ? group.advance() : 0));
        }
        return group;
    });
}

struct HuffmanTables {
    HuffmanTable dc[JPEG_CODES_PER_CLASS], ac[JPEG_CODES_PER_CLASS];
    Lookup ac_groups[JPEG_CODES_PER_CLASS];
};

// Every thread calls it. The caller synchronises.
template <class Tables>
__device__ void copy_tables(Tables &to, const Tables &from) {
    for (uint32_t i = threadIdx.x; i * sizeof(uint4) < sizeof(Tables); i += blockDim.x)
        reinterpret_cast<uint4 *>(&to)[i] = reinterpret_cast<const uint4 *>(&from)[i];
}

__device__ inline uint32_t swap_bytes(uint32_t word) {
    return __byte_perm(word, 0, 0x0123);
}

// Reads a stream of bytes, highest bit first. It fetches up to two words past the one that `position` is in.
struct BitReader {
    const uint32_t *words;
    uint32_t position, current, next, fetched;

    __device__ BitReader(const uint32_t *stream, uint32_t start)
        : words(stream), position(start), current(swap_bytes(words[start / 32])),
          next(swap_bytes(words[start / 32 + 1])), fetched(words[start / 32 + 2]) {}

    __device__ uint32_t window() const {
        return __funnelshift_l(next, current, position);
    }

    // Nothing touches the fetched word before the next call, so nothing waits for it.
    __device__ void skip(Symbol symbol) {
        uint32_t word_end = position | 31;
        position += symbol.bits();
        if (position > word_end) current = next, next = swap_bytes(fetched), fetched = words[position / 32 + 2];
    }
};
