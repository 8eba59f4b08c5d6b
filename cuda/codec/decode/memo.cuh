// Remembers what walks found. In a flat part of a picture the same few pieces come over and over, and decoders
// do not fall into step there, so they are passed one after another: a recollection is far quicker than a walk.
//
// Pieces are told apart by a hash, so a recollection may be wrong. The last walk, for the index, would notice.
#pragma once

#include "cuda/codec/decode/walk.cuh"

struct WalkResult {
    uint32_t exit, blocks; // the packed state for the next piece, and how many blocks start in this one
    bool is_recalled;
};

struct BlockCounter {
    uint32_t blocks = 0;

    __device__ void visit(Symbol symbol, uint32_t, uint32_t, uint32_t coefficient) {
        if (coefficient == 0 && symbol.packed != 0) blocks++;
    }
    __device__ void end_interval(uint32_t, uint32_t, uint32_t) {}
};

struct WalkMemo {
    static constexpr uint64_t MIXER = 0x9e3779b97f4a7c15;
    static constexpr uint32_t UNIQUE = 0; // the hash of a piece whose walk depends on more than its bits
    static constexpr int RESULT_BITS = 24, SLOT_BITS = 7;
    static_assert(PIECE_BITS / 2 < 1 << (RESULT_BITS - WalkState::PACKED_BITS));

    uint32_t hashes[CHUNK_PIECES];
    unsigned long long slots[1 << SLOT_BITS]; // part of a key, above a result

    // Every thread calls it. The caller synchronises.
    __device__ void start(const DecodeJob &job, const ChunkText &text) {
        const uint32_t *words = text.words + threadIdx.x * ChunkText::STRIDE;
        uint64_t hash = 1;
#pragma unroll
        for (uint32_t i = 0; i < ChunkText::STRIDE; i++)
            hash = (hash + words[i]) * MIXER;
        uint32_t interval = text.intervals[threadIdx.x];
        uint32_t reach = text.first_bit + (threadIdx.x + 1) * PIECE_BITS + Symbol::MAX_BITS;
        bool is_inside_interval = interval < job.intervals && job.interval_ends[interval] > reach;
        hashes[threadIdx.x] = is_inside_interval ? uint32_t(hash >> 32) : UNIQUE;
        if (threadIdx.x < COUNT_OF(slots)) slots[threadIdx.x] = 0;
    }

    __device__ WalkResult walk(const DecodeJob &job, const ChunkText &text, uint32_t piece, uint32_t entry) {
        uint32_t hash = hashes[piece];
        uint64_t key = (uint64_t(hash) << WalkState::PACKED_BITS | entry) * MIXER;
        unsigned long long *slot = &slots[key >> (64 - SLOT_BITS)],
                           label = key << SLOT_BITS >> RESULT_BITS << RESULT_BITS;
        uint64_t found = atomicCAS(slot, 0ULL, 0ULL) ^ label; // an atomic read
        if (hash != UNIQUE && found >> RESULT_BITS == 0)
            return {uint32_t(found) % (1 << WalkState::PACKED_BITS), uint32_t(found) >> WalkState::PACKED_BITS,
                    true};
        BlockCounter counter;
        uint32_t exit = walk_piece(job, text, piece, entry, counter);
        if (hash != UNIQUE) atomicExch(slot, label | counter.blocks << WalkState::PACKED_BITS | exit);
        return {exit, counter.blocks, false};
    }
};
