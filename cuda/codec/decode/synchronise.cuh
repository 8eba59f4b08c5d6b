// Finds the true state at the start of every piece, without walking the stream from its start.
//
// A decoder that starts at the wrong place reads nonsense for a while and then, by chance, falls into step with
// the true one for good. So each piece is walked from a guess, and walked again whenever the piece before it
// ends in a new state. When nothing changes any more, every state follows from the first, which is known.
#pragma once

#include "cuda/codec/decode/walk.cuh"

// Data that repeats exactly may never fall into step, and is then walked one piece after another. Past this
// many such rounds a CPU core is quicker.
constexpr uint32_t MAX_SERIAL_ROUNDS = (64 << 10) / (4 * PIECE_WORDS);

struct BlockCounter {
    uint32_t blocks = 0;

    __device__ void visit(Symbol, uint32_t, uint32_t, uint32_t coefficient) {
        blocks += coefficient == 0;
    }
    __device__ void end_interval(uint32_t, uint32_t, uint32_t) {}
};

// What the latest walk of each piece in a chunk found. Every thread calls each function.
struct ChunkStates {
    struct alignas(4) Task {
        uint16_t piece, entry;
    };

    uint16_t exits[CHUNK_PIECES], blocks[CHUNK_PIECES];
    // A round reads one queue and fills the other, so that the few pieces left to walk share a warp.
    Task queues[2][CHUNK_PIECES];
    uint32_t queued[3]; // for this round, for the next, and cleared for the one after

    __device__ uint32_t last_exit() const {
        return exits[CHUNK_PIECES - 1];
    }

    // Walks the first `count` pieces from `entry`, and then others until all agree. Returns the rounds taken.
    __device__ uint32_t settle(const DecodeJob &job, const ChunkText &text, uint32_t count, uint32_t entry) {
        __syncthreads();
        queues[0][threadIdx.x] = {uint16_t(threadIdx.x), uint16_t(entry)};
        if (threadIdx.x == 0) queued[1] = 0;
        __syncthreads();
        uint32_t round = 0;
        for (; count > 0; count = queued[++round % 3]) {
            if (threadIdx.x == 0) queued[(round + 2) % 3] = 0;
            if (threadIdx.x < count) {
                Task task = queues[round % 2][threadIdx.x];
                BlockCounter counter;
                uint16_t exit = walk_piece(job, text, task.piece, task.entry, counter);
                if (exit != exits[task.piece] && task.piece + 1U < CHUNK_PIECES)
                    queues[(round + 1) % 2][atomicAdd(&queued[(round + 1) % 3], 1U)] = {
                        uint16_t(task.piece + 1), exit};
                exits[task.piece] = exit;
                blocks[task.piece] = counter.blocks;
            }
            __syncthreads();
        }
        return round;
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
        uint32_t rounds = state == entry ? 0 : states.settle(job, text, 1, state);
        entry = state;
        return rounds;
    };
    auto count_blocks = [&] { return join_threads(BlockCounts{states.blocks[threadIdx.x], 0}); };

    // 1. Settle the chunk from a guess. It is long, so its end is most likely right whatever the guess.
    states.exits[threadIdx.x] = 0;
    states.settle(job, text, CHUNK_PIECES, entry);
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
        if (previous.serial_rounds <= MAX_SERIAL_ROUNDS) previous.serial_rounds += enter_with(previous.state);
        own = count_blocks();
    }
    if (threadIdx.x == 0)
        job.chunk_ends[chunk].publish(
            {states.last_exit(), previous.blocks + own.total.blocks, previous.serial_rounds}, job.stamp);
    return {threadIdx.x == 0 ? entry : states.exits[threadIdx.x - 1], previous.blocks + own.before.blocks,
            previous.serial_rounds <= MAX_SERIAL_ROUNDS};
}
