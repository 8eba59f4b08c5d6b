// Walks the symbols of one piece of the stream, from a state that may be only a guess.
#pragma once

#include "cuda/codec/decode/job.cuh"

// Where a decoder stands as it enters a piece. All zeros is the state at the start of an interval.
struct WalkState {
    uint32_t position;    // of the first symbol that starts in the piece: below 32
    uint32_t coefficient; // of the current block, in zigzag order
    uint32_t phase;       // the block's place in the period of tables

    static constexpr int PACKED_BITS = 15;

    __device__ static WalkState unpack(uint32_t packed) {
        return {packed & 31, packed >> 5 & 63, packed >> 11};
    }
    __device__ uint32_t pack() const {
        return position | coefficient << 5 | phase << 11;
    }
};

// What may come after a symbol in a block of some phase. Lookups are given as offsets into HuffmanTables.
struct alignas(16) Successors {
    uint32_t ac_groups, ac, next_dc, next_phase;
};

// A chunk of the stream in shared memory, with what is needed to walk it.
struct ChunkText {
    // Each piece is followed by a copy of the next one's first word, which also staggers them across the banks.
    static constexpr uint32_t STRIDE = PIECE_WORDS + 1;

    HuffmanTables tables;
    Successors successors[MAX_MCU_BLOCKS];
    uint32_t words[CHUNK_PIECES * STRIDE + 2];
    uint32_t intervals[CHUNK_PIECES]; // the one that each piece starts in; job.intervals past the stream's end
    uint32_t first_bit;

    __device__ uint32_t offset_of(const void *table) const {
        return uint32_t(static_cast<const char *>(table) - reinterpret_cast<const char *>(&tables));
    }
    __device__ const Lookup &lookup_at(uint32_t offset) const {
        return *reinterpret_cast<const Lookup *>(reinterpret_cast<const char *>(&tables) + offset);
    }
    __device__ const HuffmanTable &table_for(const DecodeJob &job, WalkState state) const {
        return state.coefficient == 0 ? tables.dc[job.dc_pattern >> state.phase & 1]
                                      : tables.ac[job.ac_pattern >> state.phase & 1];
    }

    // Every thread calls it.
    __device__ void load(const DecodeJob &job, uint32_t chunk) {
        copy_tables(tables, *job.tables);
        if (uint32_t phase = threadIdx.x; phase < job.period) {
            uint32_t ac = job.ac_pattern >> phase & 1, next = phase + 1 == job.period ? 0 : phase + 1;
            successors[phase] = {offset_of(&tables.ac_groups[ac]), offset_of(&tables.ac[ac]),
                                 offset_of(&tables.dc[job.dc_pattern >> next & 1]), next};
        }
        const uint32_t *from = job.stream + chunk * CHUNK_WORDS;
#pragma unroll
        for (uint32_t n = 0; n < STRIDE; n++) {
            uint32_t i = n * CHUNK_PIECES + threadIdx.x;
            words[i] = from[i - i / STRIDE];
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

// Walks up to `end`, where the interval ends, or out of the piece. Positions count from the piece's start.
template <class Visitor>
__device__ WalkState walk_interval(const DecodeJob &job, const ChunkText &text, uint32_t piece, WalkState state,
                                   uint32_t end, Visitor &visitor) {
    BitReader reader(text.words + piece * ChunkText::STRIDE, state.position);
    Successors next = text.successors[state.phase];
    // Returns the lookup for the next symbol.
    auto take = [&](Symbol symbol) {
        visitor.visit(symbol, reader.window(), reader.position, state.coefficient);
        reader.skip(symbol);
        uint32_t reached = state.coefficient + symbol.advance();
        bool ends_block = reached >= COEFFICIENTS;
        state.coefficient = ends_block ? 0 : reached;
        state.phase = ends_block ? next.next_phase : state.phase;
        uint32_t lookup = ends_block                               ? next.next_dc
                          : reached < COEFFICIENTS - GROUP_ADVANCE ? next.ac_groups
                                                                   : next.ac;
        next = text.successors[state.phase];
        return lookup;
    };

    // Below here, whatever a lookup finds ends within the interval, and all of its symbols start in the piece.
    int safe = min(int(end - Symbol::MAX_BITS), int(PIECE_BITS) - 16);
    while (reader.position < PIECE_BITS) {
        Symbol symbol = text.table_for(job, state).find(reader.window());
        // An interval is padded with 1 bits, and no code word is all ones, so padding always stops here.
        if (reader.position + symbol.bits() > end) break;
        // The time of a whole decode is mostly the latency of this loop, so it has but one branch.
        for (uint32_t lookup = take(symbol); symbol.packed != 0 && int(reader.position) < safe;
             lookup = take(symbol))
            symbol = text.lookup_at(lookup).find(reader.window());
    }
    state.position = reader.position;
    return state;
}

// Tells `visitor` of what starts in the piece, each DC symbol by itself and AC symbols perhaps in groups, and
// of each interval's end. A symbol of all zeros must be ignored. Returns the packed state for the next piece.
// Any bits from any state are safe: what is invalid just ends a block.
template <class Visitor>
__device__ uint32_t walk_piece(const DecodeJob &job, const ChunkText &text, uint32_t piece, uint32_t entry,
                               Visitor &visitor) {
    WalkState state = WalkState::unpack(entry);
    for (uint32_t interval = text.intervals[piece]; interval < job.intervals; interval++) {
        uint32_t end = job.interval_ends[interval] - (text.first_bit + piece * PIECE_BITS);
        state = walk_interval(job, text, piece, state, end, visitor);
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
