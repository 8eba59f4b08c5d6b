// The least of packed samples. A dilation is the erosion of the complement, so kernels need no greatest.
#pragma once

#include "cuda/core/pack.cuh"

// Cards compare halves of an int far faster than bytes. The upper byte of the lesser half is the lesser upper
// byte whatever lies below it, so the odd bytes are compared where they are and the even ones a byte higher.
template <class T>
struct Least {
    uint32_t odd, even;

    __device__ static Least of(uint32_t word) {
        return {word, word << 8};
    }
    __device__ Least with(Least other) const {
        return {__vminu2(odd, other.odd), __vminu2(even, other.even)};
    }
    __device__ uint32_t word() const {
        return sizeof(T) == 1 ? __byte_perm(odd, even, 0x3715) : odd;
    }
};

// Rows at any address. Those before and after repeat the first and the last.
struct ClampedRows {
    const uint8_t *first;
    int64_t stride, count;
    uint32_t flip; // all ones to read the complement

    template <int WORDS>
    __device__ Words<WORDS> load(const uint8_t *at) const {
        auto words = load_unaligned<WORDS>(at);
#pragma unroll
        for (int w = 0; w < WORDS; w++)
            words.at[w] ^= flip;
        return words;
    }
};

// Goes down a column of ClampedRows with 32-bit arithmetic, for a few dozen rows at most.
struct RowWalk {
    const uint8_t *start;
    uint32_t stride;
    int skipped, last;

    __device__ RowWalk(const ClampedRows &rows, int64_t top, int64_t offset) : stride(uint32_t(rows.stride)) {
        constexpr int FAR = 1024;
        int64_t inside = clamp64(top, 0, rows.count - 1);
        start = rows.first + inside * rows.stride + offset;
        skipped = int(clamp64(-top, 0, FAR));
        last = int(min64(rows.count - 1 - inside, FAR));
    }
    __device__ const uint8_t *operator[](int row) const {
        return start + uint64_t(uint32_t(min(max(row - skipped, 0), last))) * stride;
    }
};

inline ClampedRows input_rows(const Band *band, bool complement) {
    return {band->in, row_bytes(&band->stage->in), row_count(band->in_rows), complement ? ~0U : 0};
}
