// Finds the true state at the start of every piece, without walking the stream from its start.
//
// A decoder that starts at the wrong place reads nonsense for a while and then, by chance, falls into step with
// the true one for good. So each piece is walked from a guess, and walked again whenever the piece before it
// ends in a new state. When nothing changes any more, every state follows from the first, which is known.
#pragma once

#include "cuda/codec/decode/memo.cuh"

// Some data never falls into step, and one thread must then pass its pieces while the rest of the file waits.
// The cost of that is counted in recollections. Past the limit, 128 KiB of real walks, the CPU gets the file.
constexpr uint32_t WALK_COST = 32, MAX_SERIAL_COST = WALK_COST * (128 << 10) / (4 * PIECE_WORDS);

// What the latest walk of each piece in a chunk found. Every thread calls each function.
struct ChunkStates {
    struct alignas(4) Task {
        uint16_t piece, entry;
    };

    WalkMemo memo;
    uint16_t exits[CHUNK_PIECES], blocks[CHUNK_PIECES];
    // A round reads one queue and fills the other, so that the few pieces left to walk share a warp.
    Task queues[2][CHUNK_PIECES];
    uint32_t queued[3]; // for this round, for the next, and cleared for the one after
    uint32_t cost;

    __device__ uint32_t last_exit() const {
        return exits[CHUNK_PIECES - 1];
    }

    // True if the next piece must now be walked again.
    __device__ bool record(uint32_t piece, WalkResult result) {
        bool has_changed = result.exit != exits[piece];
        exits[piece] = result.exit;
        blocks[piece] = result.blocks;
        return has_changed && piece + 1 < CHUNK_PIECES;
    }

    // Walks every piece from state 0, and then again until each starts as the one before it ends.
    __device__ void settle(const DecodeJob &job, const ChunkText &text) {
        memo.start(job, text);
        exits[threadIdx.x] = 0;
        queues[0][threadIdx.x] = {uint16_t(threadIdx.x), 0};
        if (threadIdx.x == 0) queued[1] = 0;
        __syncthreads();
        for (uint32_t round = 0, count = CHUNK_PIECES; count > 0; count = queued[++round % 3]) {
            if (threadIdx.x == 0) queued[(round + 2) % 3] = 0;
            if (threadIdx.x < count) {
                Task task = queues[round % 2][threadIdx.x];
                WalkResult result = memo.walk(job, text, task.piece, task.entry);
                if (record(task.piece, result))
                    queues[(round + 1) % 2][atomicAdd(&queued[(round + 1) % 3], 1U)] = {
                        uint16_t(task.piece + 1), uint16_t(result.exit)};
            }
            __syncthreads();
        }
    }

    // Gives a settled chunk another state to start in, and returns what that cost.
    __device__ uint32_t reenter(const DecodeJob &job, const ChunkText &text, uint32_t entry) {
        __syncthreads();
        if (threadIdx.x == 0) {
            uint32_t spent = 0;
            for (uint32_t piece = 0;; piece++) {
                WalkResult result = memo.walk(job, text, piece, entry);
                spent += result.is_recalled ? 1 : WALK_COST;
                entry = result.exit;
                if (!record(piece, result)) break;
            }
            cost = spent;
        }
        __syncthreads();
        return cost;
    }
};

struct PieceStart {
    uint32_t state, block;
    bool is_known; // false throughout a chunk that gave up, and all later ones
};

// Every thread calls it, and learns how its own piece starts.
__device__ inline PieceStart synchronise_chunk(const DecodeJob &job, uint32_t chunk, const ChunkText &text,
                                               ChunkStates &states) {
    uint32_t entry = 0;
    auto enter_with = [&](uint32_t state) {
        uint32_t cost = state == entry ? 0 : states.reenter(job, text, state);
        entry = state;
        return cost;
    };
    auto count_blocks = [&] { return join_threads(BlockCounts{states.blocks[threadIdx.x], 0}); };

    // 1. Settle the chunk from a guess. It is long, so its end is most likely right whatever the guess.
    states.settle(job, text);
    uint32_t likely = states.last_exit();
    if (threadIdx.x == 0) job.likely_states[chunk].publish(likely, job.stamp);

    // 2. Put its start right from the likely end of the chunk before.
    if (chunk > 0) enter_with(job.likely_states[chunk - 1].await(job.stamp));
    Prefix<BlockCounts> own = count_blocks();
    if (threadIdx.x == 0)
        job.chunk_counts[chunk].publish({own.total.blocks, states.last_exit() != likely}, job.stamp);

    // 3. If every earlier end stood, all is proved. If not, the chunks from there on take turns.
    BlockCounts earlier = join_posts(job.chunk_counts, chunk, job.stamp);
    ChunkEnd previous = {entry, earlier.blocks, 0};
    if (earlier.revisions > 0) {
        previous = job.chunk_ends[chunk - 1].await(job.stamp);
        if (previous.serial_cost <= MAX_SERIAL_COST) previous.serial_cost += enter_with(previous.state);
        own = count_blocks();
    }
    if (threadIdx.x == 0)
        job.chunk_ends[chunk].publish(
            {states.last_exit(), previous.blocks + own.total.blocks, previous.serial_cost}, job.stamp);
    return {threadIdx.x == 0 ? entry : states.exits[threadIdx.x - 1], previous.blocks + own.before.blocks,
            previous.serial_cost <= MAX_SERIAL_COST};
}
