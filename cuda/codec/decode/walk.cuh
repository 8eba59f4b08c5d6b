// Walks the symbols of one piece of the stream, from a state that may be only a guess.
#pragma once

#include "cuda/codec/decode/job.cuh"

// Where a decoder stands as it enters a piece. All zeros is the state at the start of an interval.
struct WalkState {
    uint32_t position;    // of the first symbol that starts in the piece: below 32
    uint32_t coefficient; // of the current block, in zigzag order
    uint32_t phase;       // the block's place in the period of tables

    __device__ static WalkState unpack(uint32_t packed) {
        return {packed & 31, packed >> 5 & 63, packed >> 11};
    }
    __device__ uint32_t pack() const {
        return position | coefficient << 5 | phase << 11;
    }
};

// A chunk of the stream in shared memory, with what is needed to walk it.
struct ChunkText {
    // Each piece is followed by a copy of the next one's first word. That also puts the pieces in different
    // banks.
    static constexpr uint32_t STRIDE = PIECE_WORDS + 1;

    HuffmanTable tables[HUFFMAN_TABLES];
    uint32_t words[CHUNK_PIECES * STRIDE + 2];
    uint32_t intervals[CHUNK_PIECES]; // the one that each piece starts in; job.intervals past the stream's end
    uint32_t first_bit;

    // Every thread calls it.
    __device__ void load(const DecodeJob &job, uint32_t chunk) {
        copy_tables(tables, job.tables, HUFFMAN_TABLES);
        const uint32_t *from = job.stream + chunk * CHUNK_WORDS;
#pragma unroll
        for (uint32_t n = 0; n < STRIDE; n++) {
            uint32_t i = n * CHUNK_PIECES + threadIdx.x;
            words[i] = swap_bytes(from[i - i / STRIDE]);
        }
        uint32_t start = (chunk * CHUNK_PIECES + threadIdx.x) * PIECE_BITS, low = 0;
        for (uint32_t high = job.intervals; low < high;) {
            uint32_t middle = (low + high) / 2;
            if (job.interval_ends[middle] <= start)
                low = middle + 1;
            else
                high = middle;
        }
        intervals[threadIdx.x] = low;
        if (threadIdx.x == 0) first_bit = start;
        __syncthreads();
    }
};

// Tells `visitor` of each symbol that starts in the piece and of each interval's end, and returns the packed
// state for the next piece. Any bits from any state are safe: what is invalid just ends a block.
template <class Visitor>
__device__ uint32_t walk_piece(const DecodeJob &job, const ChunkText &text, uint32_t piece, uint32_t entry,
                               Visitor &visitor) {
    const uint32_t *words = text.words + piece * ChunkText::STRIDE;
    uint32_t start = text.first_bit + piece * PIECE_BITS;
    WalkState state = WalkState::unpack(entry);
    for (uint32_t interval = text.intervals[piece]; interval < job.intervals; interval++) {
        uint32_t end = job.interval_ends[interval] - start;
        BitReader reader([words](uint32_t i) { return words[i]; }, state.position);
        while (reader.position < PIECE_BITS) {
            uint32_t table = state.coefficient == 0
                                 ? job.dc_pattern >> state.phase & 1
                                 : JPEG_CODES_PER_CLASS + (job.ac_pattern >> state.phase & 1);
            Symbol symbol = text.tables[table].find(reader.window());
            // An interval is padded with 1 bits, and no code word is all ones, so padding always fails this.
            if (reader.position + symbol.bits() > end) break;
            visitor.visit(symbol, reader.window(), start + reader.position, state.coefficient);
            reader.skip(symbol.bits());
            state.coefficient += symbol.advance();
            if (state.coefficient >= COEFFICIENTS) {
                state.coefficient = 0;
                state.phase = state.phase + 1 == job.period ? 0 : state.phase + 1;
            }
        }
        state.position = reader.position;
        if (state.position < PIECE_BITS || state.position == end) {
            visitor.end_interval(interval, end - state.position, state.coefficient);
            state = {end, 0, 0};
        }
        if (state.position >= PIECE_BITS) {
            state.position -= PIECE_BITS;
            return state.pack();
        }
    }
    return 0;
}
