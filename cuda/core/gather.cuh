// The frame of every kernel that moves pixels about. Each thread writes aligned 16-byte packs of the flat
// output, wherever rows begin, so stores coalesce at any width; loads bear the misalignment.
//
// A Source has two functions of a row of the band and a byte offset in that row:
//   pack(row, offset)  the 16 bytes there. It is also called for packs that it will not cover, and must then
//                      stay within BUFFER_MARGIN of the input.
//   byte(row, offset)  one byte, for the packs that cross a row's end or that covers(row, offset) declines.
#pragma once

#include "cuda/core/divider.cuh"
#include "cuda/core/pack.cuh"

// Two packs a thread measured best; four and eight cost 2% and 5%.
constexpr int GATHER_THREADS = 256, GATHER_PACKS = 2;

struct GatherSource {
    __device__ bool covers(uint32_t, uint32_t) const {
        return true;
    }
};

template <class Source>
__device__ uint4 gather_bytewise(const Source &source, Quotient place, uint32_t row_size, uint32_t rows) {
    uint32_t bytes[PACK_BYTES];
#pragma unroll
    for (int i = 0; i < PACK_BYTES; i++) {
        bytes[i] = source.byte(place.whole, place.rest);
        if (++place.rest == row_size) place = {min(place.whole + 1, rows - 1), 0};
    }
    return make_words<uint8_t, 4>([&](int i) { return bytes[i]; }).pack();
}

template <class Source>
__global__ void __launch_bounds__(GATHER_THREADS)
    gather(Source source, uint4 *out, uint64_t packs, Divider row_size, uint32_t rows) {
    uint64_t first = uint64_t(blockIdx.x) * (GATHER_THREADS * GATHER_PACKS) + threadIdx.x;
    uint4 values[GATHER_PACKS];
    uint32_t left_over = 0;
    // No branch stands between these loads, so all of them are in flight at once.
#pragma unroll
    for (int i = 0; i < GATHER_PACKS; i++) {
        uint64_t index = first + i * GATHER_THREADS;
        Quotient place = row_size.divide((index < packs ? index : 0) * PACK_BYTES);
        values[i] = source.pack(place.whole, place.rest);
        if (place.rest + PACK_BYTES > row_size.divisor || !source.covers(place.whole, place.rest))
            left_over |= 1 << i;
    }
#pragma unroll
    for (int i = 0; i < GATHER_PACKS; i++)
        if (first + i * GATHER_THREADS < packs && !(left_over >> i & 1))
            out[first + i * GATHER_THREADS] = values[i];
    for (uint64_t index = first; left_over != 0 && index < packs; left_over >>= 1, index += GATHER_THREADS)
        if (left_over & 1)
            out[index] = gather_bytewise(source, row_size.divide(index * PACK_BYTES), row_size.divisor, rows);
}

template <class Source>
Status launch_gather(const Band *band, Source source, Error *error) {
    int64_t packs = ceil_div(rows_bytes(&band->stage->out, band->out_rows), PACK_BYTES);
    return launch(gather<Source>, {ceil_div(packs, GATHER_THREADS * GATHER_PACKS), GATHER_THREADS},
                  stream_of(band), error, source, reinterpret_cast<uint4 *>(band->out), packs,
                  Divider(row_bytes(&band->stage->out)), row_count(band->out_rows));
}

// Rows of a band's input. The stride is negative to go through them from the bottom.
struct InputRows {
    const uint8_t *first;
    int32_t stride;

    __device__ const uint8_t *operator[](uint32_t row) const {
        return first + int64_t(int32_t(row)) * stride;
    }
};

// Copies rows as they are.
struct CopiedRows : GatherSource {
    InputRows rows;

    __device__ uint4 pack(uint32_t row, uint32_t offset) const {
        return load_unaligned<4>(rows[row] + offset).pack();
    }
    __device__ uint32_t byte(uint32_t row, uint32_t offset) const {
        return __ldg(rows[row] + offset);
    }
};

// How far into a repeating unit of UNIT bytes a pack can start, when rows hold whole units.
template <int UNIT>
constexpr int MAX_PHASE = UNIT - (UNIT % 16 == 0 ? 16 : UNIT & -UNIT);
