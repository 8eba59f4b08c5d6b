// The sums that Sauvola's kernel keeps, and the table that starts them for tall windows.
#pragma once

#include "cuda/core/divider.cuh"

extern "C" {
#include "ops/filter/sauvola.h"
}

constexpr int TABLE_THREADS = 128;

template <bool PACKED>
struct Moments {
    static constexpr int PARTS = PACKED ? 1 : 2;
    uint64_t part[PARTS];

    __device__ static Moments change(uint32_t enters, uint32_t leaves) {
        if constexpr (PACKED)
            return {{packed_change(enters, leaves)}};
        else
            return {{uint64_t(enters) - leaves, uint64_t(enters * enters) - uint64_t(leaves * leaves)}};
    }
    __device__ void add(Moments other, int64_t times = 1) {
#pragma unroll
        for (int p = 0; p < PARTS; p++)
            part[p] += other.part[p] * times;
    }
    __device__ Moments from_lane(int lane) const {
        Moments other;
#pragma unroll
        for (int p = 0; p < PARTS; p++)
            other.part[p] = __shfl_sync(ALL_LANES, part[p], lane);
        return other;
    }
    __device__ uint64_t sum() const {
        return PACKED ? packed_sum(part[0]) : part[0];
    }
    __device__ uint64_t squares() const {
        return PACKED ? part[0] >> PACKED_SUM_BITS : part[PARTS - 1];
    }
};

struct Strips {
    SauvolaParams params;
    Shape shape;
    const uint8_t *in;
    uint8_t *out;
    RowRange in_rows, out_rows;
    int32_t samples;      // in a row
    int32_t strip, chunk; // the pixels across and the rows down that a block makes
    int32_t links;        // how many chunks of a first window the table gives
    Divider colors, strips;

    template <class T>
    __device__ const T *row(int64_t y) const {
        // The row that enters after the band's last can lie outside it, and is never used.
        int64_t inside = clamp64(mirrored(y, shape.height), in_rows.first, in_rows.end - 1);
        return reinterpret_cast<const T *>(in) + (inside - in_rows.first) * samples;
    }
};

// Row i of the table is the sum of chunk i - 1, counted from the top of the band's first window.
template <class T, bool PACKED>
__global__ void __launch_bounds__(TABLE_THREADS)
    sum_chunks(Strips job, Moments<PACKED> *table, Divider blocks_across) {
    Quotient place = blocks_across.divide(blockIdx.x);
    int at = place.rest * TABLE_THREADS + threadIdx.x;
    if (at >= job.samples) return;
    int64_t top = job.out_rows.first - job.params.window / 2 + int64_t(place.whole) * job.chunk;
    Moments<PACKED> total = {};
    if (top >= 0 && top + job.chunk <= job.shape.height) {
        const T *from = job.row<T>(top) + at;
#pragma unroll 8
        for (int y = 0; y < job.chunk; y++, from += job.samples)
            total.add(Moments<PACKED>::change(__ldg(from), 0));
    } else {
        for (int y = 0; y < job.chunk; y++)
            total.add(Moments<PACKED>::change(__ldg(job.row<T>(top + y) + at), 0));
    }
    table[int64_t(place.whole + 1) * job.samples + at] = total;
}

template <bool PACKED>
__global__ void __launch_bounds__(TABLE_THREADS)
    total_chunks(Moments<PACKED> *table, int64_t samples, int64_t rows) {
    constexpr int IN_FLIGHT = 8;
    if (thread_index() >= samples) return;
    Moments<PACKED> *column = table + thread_index(), total = {}, chunks[IN_FLIGHT];
    column[0] = total;
    for (int64_t y = 1; y < rows; y += IN_FLIGHT) {
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++)
            chunks[i] = column[min64(y + i, rows - 1) * samples];
#pragma unroll
        for (int i = 0; i < IN_FLIGHT; i++) {
            total.add(chunks[i]);
            if (y + i < rows) column[(y + i) * samples] = total;
        }
    }
}
