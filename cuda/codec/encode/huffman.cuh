// The JPEG encoder's third step: from a block's coefficients to bits. A thread walks its block twice, first to
// count the bits and then, once it knows where they start, to write them.
#pragma once

#include "cuda/codec/encode/tile.cuh"

extern "C" {
#include "ops/codec/jpeg_encode.h"
}

namespace jpeg_encoder {

// A number is sent as a code for its size in bits, and then those bits. The code of an AC coefficient also
// tells the run of zeros before it. Size 0 stands for the end of the block or, with the longest run, for 16
// zeros.
constexpr int MAX_DC_SIZE = 11, MAX_AC_SIZE = 10, RUNS = 16;
constexpr int MAX_BLOCK_BITS = AREA * (JPEG_LONGEST_CODE + MAX_DC_SIZE);

struct alignas(4) Code {
    uint16_t bits, length;
};

struct CodeBook {
    Code dc[MAX_DC_SIZE + 1], ac[MAX_AC_SIZE + 1][RUNS];
};

// Calls `take` with each symbol and its code. Codes count upwards, and gain a 0 when they grow longer.
template <class Take>
void for_each_code(const JpegCodeList &list, Take take) {
    int bits = 0, place = 0;
    for (int length = 1; length <= JPEG_LONGEST_CODE; length++, bits *= 2)
        for (int i = 0; i < list.counts[length - 1] && place < int(sizeof list.symbols); i++)
            take(list.symbols[place++], Code{uint16_t(bits++), uint16_t(length)});
}

inline CodeBook make_code_book(const JpegCodeList &dc, const JpegCodeList &ac) {
    CodeBook book = {};
    for_each_code(dc, [&](int size, Code code) {
        if (size <= MAX_DC_SIZE) book.dc[size] = code;
    });
    for_each_code(ac, [&](int symbol, Code code) {
        if (symbol % 16 <= MAX_AC_SIZE) book.ac[symbol % 16][symbol / 16] = code;
    });
    return book;
}

struct BitCounter {
    int count = 0;

    __device__ void put(uint32_t, int length) {
        count += length;
    }
};

// Writes into zeroed words of shared memory, top bit first. Neighbouring threads may share a word, hence
// atomics.
struct BitWriter {
    uint32_t *word;
    int count; // of the bits in `pending` that are not yet in `word`
    uint64_t pending = 0;

    __device__ BitWriter(uint32_t *words, int start) : word(words + start / 32), count(start % 32) {}

    __device__ void put(uint32_t bits, int length) {
        pending = pending << length | bits;
        count += length;
        if (count < 32) return;
        count -= 32;
        atomicOr(word++, uint32_t(pending >> count));
    }

    __device__ void flush() {
        if (count > 0) atomicOr(word, uint32_t(pending << (32 - count)));
    }
};

__device__ inline int size_in_bits(int number) {
    return 32 - __clz(abs(number));
}

// A negative number is sent as the low bits of one less than it.
template <class Sink>
__device__ void put_number(Sink &sink, Code code, int number, int size) {
    uint32_t low_bits = uint32_t(number - (number < 0)) & ((1U << size) - 1);
    sink.put(uint32_t(code.bits) << size | low_bits, code.length + size);
}

// Bit i of `nonzero` says that coefficient i is not 0, so the zeros, which are most of a photo, cost nothing.
template <class Sink>
__device__ void put_block(Sink &sink, const CodeBook &book, int dc_difference, const Block &block,
                          uint64_t nonzero) {
    put_number(sink, book.dc[size_in_bits(dc_difference)], dc_difference, size_in_bits(dc_difference));
    int last = 0;
    for (uint64_t rest = nonzero >> 1; rest != 0;) {
        int run = __ffsll(int64_t(rest)) - 1;
        rest >>= run + 1;
        last += run + 1;
        for (; run >= RUNS; run -= RUNS)
            put_number(sink, book.ac[0][RUNS - 1], 0, 0);
        int size = size_in_bits(block[last]);
        put_number(sink, book.ac[size][run], block[last], size);
    }
    if (last < AREA - 1) put_number(sink, book.ac[0][0], 0, 0);
}

} // namespace jpeg_encoder
