// One thread decodes one block from its entry in the index: Huffman symbols, dequantising and the transform.
#pragma once

#include "cuda/codec/decode/job.cuh"
#include "cuda/codec/decode/transform.cuh"

constexpr int TILE_THREADS = 256;

// Where the coefficient at `index` in zigzag order lies in its block, counting row by row.
__device__ inline int unzigzag(int index) {
    int from_corner = min(index, 63 - index), diagonal = 0;
    while (from_corner > diagonal)
        from_corner -= ++diagonal;
    int y = diagonal % 2 ? from_corner : diagonal - from_corner, place = 8 * y + diagonal - y;
    return index < 32 ? place : 63 - place;
}

// The shared memory in which each thread has a block.
struct BlockMemory {
    struct alignas(4) Destination {
        uint16_t offset; // in bytes from the block's first row
        uint16_t step;   // of the quantiser
    };

    uint4 rows[8][TILE_THREADS]; // a block's coefficients, and then its samples
    HuffmanTable ac_tables[JPEG_CODES_PER_CLASS];
    Destination destinations[3][COEFFICIENTS]; // for each component, in zigzag order

    // Every thread calls it. The caller synchronises.
    __device__ void load(const DecodeJob &job) {
        copy_tables(ac_tables, job.tables->ac);
        int component = threadIdx.x / COEFFICIENTS, index = threadIdx.x % COEFFICIENTS, place = unzigzag(index);
        if (component < job.params.channels)
            destinations[component][index] = {uint16_t(place / 8 * sizeof rows[0] + place % 8 * 2),
                                              job.params.components[component].steps[place]};
    }
};

// Indexing has checked every symbol, so the loop needs no guards. False if a coefficient is extreme.
__device__ inline bool read_ac(const DecodeJob &job, int component, uint32_t position, BlockMemory &memory) {
    const HuffmanTable &table = memory.ac_tables[job.params.components[component].ac_code];
    auto *block = reinterpret_cast<uint8_t *>(&memory.rows[0][threadIdx.x]);
    BitReader reader(job.stream, position);
    RangeCheck<COEFFICIENT_BITS> check;
    for (uint32_t index = 0; index < COEFFICIENTS - 1;) {
        Symbol symbol = table.find(reader.window());
        index += symbol.advance();
        if (index >= COEFFICIENTS) break;
        BlockMemory::Destination to = memory.destinations[component][index];
        *reinterpret_cast<int16_t *>(block + to.offset) =
            int16_t(check(symbol.value(reader.window()) * to.step));
        reader.skip(symbol);
    }
    return !check.failed();
}

// Leaves the samples in the thread's own rows of `memory`. False if the coefficients are extreme.
__device__ inline bool decode_block(const DecodeJob &job, int component, uint32_t block, BlockMemory &memory) {
    BlockEntry entry = job.entries[block];
    uint32_t dc_before =
        entry.follows_restart ? 0 : job.dc_before_piece[entry.position / PIECE_BITS].of(component);
    RangeCheck<COEFFICIENT_BITS> check;
    int dc = check(check(int16_t(dc_before + entry.dc)) * memory.destinations[component][0].step);

    uint4 *rows = &memory.rows[0][threadIdx.x];
    int side = job.params.components[component].side;
    if (side == 1) {
        RangeCheck<SAMPLE_BITS> check_sample;
        rows->x = clamp_to_byte(check_sample((dc + 4) >> 3) + 128);
        return !check.failed() && !check_sample.failed();
    }
#pragma unroll
    for (int y = 0; y < 8; y++)
        rows[y * TILE_THREADS] = make_uint4(y == 0 ? uint16_t(dc) : 0, 0, 0, 0);
    if (!read_ac(job, component, entry.position + entry.dc_bits, memory) || check.failed()) return false;
    return side == 8   ? transform_block<8, TILE_THREADS>(rows)
           : side == 4 ? transform_block<4, TILE_THREADS>(rows)
                       : transform_block<2, TILE_THREADS>(rows);
}
