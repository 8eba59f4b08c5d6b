// The first step: checks the whole scan, and writes an index of where each block starts and of its DC value.
#pragma once

#include "cuda/codec/decode/synchronise.cuh"
#include "cuda/codec/decode/unstuff.cuh"

// Visits a piece from its true state.
struct Indexer {
    const DecodeJob &job;
    uint32_t first_bit;           // of the piece
    uint32_t block, place_in_mcu; // of the next block to start
    DcSums sums = {};
    bool is_damaged = false;

    __device__ void visit(Symbol symbol, uint32_t window, uint32_t position, uint32_t coefficient) {
        is_damaged |= coefficient + symbol.advance() > COEFFICIENTS && symbol.advance() != Symbol::END_OF_BLOCK;
        if (coefficient != 0 || symbol.packed == 0) return;
        int component =
            (place_in_mcu >= job.luma_blocks) + (place_in_mcu >= job.luma_blocks + job.chroma_blocks);
        uint32_t difference = symbol.value(window);
        sums.luma += component == 0 ? difference : 0;
        sums.blue += component == 1 ? difference : 0;
        sums.red += component == 2 ? difference : 0;
        if (block < job.blocks)
            job.entries[block] = {first_bit + position, uint16_t(sums.of(component)), uint8_t(symbol.bits()),
                                  sums.has_restarted != 0};
        block++;
        place_in_mcu = place_in_mcu + 1 == job.mcu_blocks ? 0 : place_in_mcu + 1;
    }

    __device__ void end_interval(uint32_t interval, uint32_t spare_bits, uint32_t coefficient) {
        is_damaged |= spare_bits >= 8 || coefficient != 0 ||
                      block != min((interval + 1) * job.interval_blocks, job.blocks);
        sums = {0, 0, 0, true};
    }
};

struct ChunkMemory {
    ChunkText text;
    ChunkStates states;
};

// A walk would pass over an empty interval unawares.
__device__ inline void check_intervals(const DecodeJob &job, uint32_t chunk) {
    for (uint32_t i = chunk * RELAY_THREADS + threadIdx.x; i < job.intervals; i += job.chunks * RELAY_THREADS)
        if (job.interval_ends[i] == (i > 0 ? job.interval_ends[i - 1] : 0)) job.doubt(JPEG_DAMAGED);
}

__device__ inline void index_chunk(const DecodeJob &job, uint32_t chunk, ChunkMemory &memory) {
    ScanCounts scan = join_posts(job.finished, HUFFMAN_TABLES + job.slabs, job.stamp);
    if (!scan.has_ended || scan.restarts != job.intervals - 1) return job.doubt(JPEG_DAMAGED);
    check_intervals(job, chunk);
    if (chunk * CHUNK_BYTES >= scan.data_bytes) return;

    memory.text.load(job, chunk);
    PieceStart start = synchronise_chunk(job, chunk, memory.text, memory.states);
    if (!start.is_known) return job.doubt(JPEG_SLOW_TO_SYNCHRONISE);

    Indexer indexer = {job, memory.text.first_bit + threadIdx.x * PIECE_BITS, start.block,
                       start.block % job.mcu_blocks};
    uint32_t exit = walk_piece(job, memory.text, threadIdx.x, start.state, indexer);
    // This makes the result certain, though the states were partly recalled.
    if (exit != memory.states.exits[threadIdx.x] ||
        indexer.block - start.block != memory.states.blocks[threadIdx.x])
        job.doubt(JPEG_SLOW_TO_SYNCHRONISE);
    if (indexer.is_damaged) job.doubt(JPEG_DAMAGED);

    Prefix<DcSums> sums = join_threads(indexer.sums);
    if (threadIdx.x == 0) job.chunk_dc[chunk].publish(sums.total, job.stamp);
    job.dc_before_piece[chunk * CHUNK_PIECES + threadIdx.x] =
        join_posts(job.chunk_dc, chunk, job.stamp).then(sums.before);
}

struct TableMemory {
    HuffmanTable table;
    Lookup groups;
};

__device__ inline void build_table(const DecodeJob &job, uint32_t index, TableMemory &memory) {
    uint32_t code = index % JPEG_CODES_PER_CLASS;
    bool is_dc = index == code;
    memory.table.build(is_dc ? job.params.dc_codes[code] : job.params.ac_codes[code], is_dc);
    copy_tables(is_dc ? job.tables->dc[code] : job.tables->ac[code], memory.table);
    if (is_dc) return;
    build_groups(memory.groups, memory.table.lookup);
    copy_tables(job.tables->ac_groups[code], memory.groups);
}

union IndexMemory {
    TableMemory table;
    SlabMemory slab;
    ChunkMemory chunk;
};

// Every thread of job.indexers() thread blocks calls it, with its thread block's number among those.
__device__ inline void index_scan(const DecodeJob &job, uint32_t indexer, IndexMemory &memory) {
    uint32_t preparers = HUFFMAN_TABLES + job.slabs;
    ScanCounts counts = {};
    if (indexer < HUFFMAN_TABLES)
        build_table(job, indexer, memory.table);
    else if (indexer < preparers)
        counts = unstuff_slab(job, indexer - HUFFMAN_TABLES, memory.slab);
    else
        index_chunk(job, indexer - preparers, memory.chunk);
    __syncthreads();
    if (threadIdx.x == 0) job.finished[indexer].publish(counts, job.stamp);
}
