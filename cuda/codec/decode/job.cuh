// What the decoder's kernels know of one file, and what they leave for each other in scratch memory.
//
// "Block" alone means one of JPEG's 8x8 blocks. They are numbered in the order of the scan.
#pragma once

#include "cuda/codec/decode/huffman.cuh"
#include "cuda/codec/decode/relay.cuh"

// A thread unstuffs STRIP_BYTES of the scan, and a thread block a slab of such strips.
constexpr uint32_t STRIP_BYTES = 32, SLAB_BYTES = STRIP_BYTES * RELAY_THREADS;

// A thread walks a piece of the unstuffed stream, and a thread block a chunk of such pieces.
constexpr uint32_t PIECE_WORDS = 16, PIECE_BITS = 32 * PIECE_WORDS, CHUNK_PIECES = RELAY_THREADS;
constexpr uint32_t CHUNK_WORDS = PIECE_WORDS * CHUNK_PIECES, CHUNK_BYTES = 4 * CHUNK_WORDS;

// A thread block builds each DC table and each AC table.
constexpr uint32_t HUFFMAN_TABLES = 2 * JPEG_CODES_PER_CLASS;

constexpr uint32_t MAX_MCU_BLOCKS = 10;

// What some bytes of the scan hold. Nothing after the end marker counts.
struct ScanCounts {
    uint32_t data_bytes, restarts, has_ended;

    __device__ ScanCounts then(ScanCounts later) const {
        if (has_ended) return *this;
        return {data_bytes + later.data_bytes, restarts + later.restarts, later.has_ended};
    }
};

// How many blocks start in some pieces. If a chunk among them had to revise the state that it first handed on,
// the count of the next chunk is in doubt.
struct BlockCounts {
    uint32_t blocks, revisions;

    __device__ BlockCounts then(BlockCounts later) const {
        return {blocks + later.blocks, revisions + later.revisions};
    }
};

// What is known for sure at the end of a chunk.
struct ChunkEnd {
    uint32_t state;
    uint32_t blocks;      // from the start of the scan
    uint32_t serial_cost; // what chunks up to here spent while all later ones waited
};

// The sum of each component's DC differences in some pieces, since the last restart if they hold one.
struct DcSums {
    uint32_t luma, blue, red, has_restarted;

    __device__ DcSums then(DcSums later) const {
        if (later.has_restarted) return later;
        return {luma + later.luma, blue + later.blue, red + later.red, has_restarted};
    }
    __device__ uint32_t of(int component) const {
        return component == 0 ? luma : component == 1 ? blue : red;
    }
};

// All that is needed to decode one block by itself.
struct alignas(8) BlockEntry {
    uint32_t position; // of its first bit in the stream
    uint16_t dc;       // to be added to the sums before its piece, unless it follows a restart in that piece
    uint8_t dc_bits;
    bool follows_restart;
};

struct DecodeJob {
    JpegDecodeParams params;
    const uint8_t *scan;
    uint32_t scan_bytes, slabs, chunks;
    uint32_t blocks, mcu_blocks, luma_blocks, chroma_blocks; // the last two are a component's in one MCU
    uint32_t intervals, interval_blocks;                     // a scan without restarts is one interval

    // The tables that successive blocks use repeat after `period` blocks. Bit i of a pattern says which of the
    // two is used by block i of a period.
    uint32_t period, dc_pattern, ac_pattern;

    uint64_t stamp;
    int64_t *note;

    HuffmanTables *tables;
    uint32_t *stream;        // the scan's data without stuffing and markers
    uint32_t *interval_ends; // in bits of the stream
    BlockEntry *entries;
    DcSums *dc_before_piece;

    Post<ScanCounts> *slab_counts;
    Post<ScanCounts> *finished; // one for each indexer, once its work is in memory; only a slab has counts
    Post<uint32_t> *likely_states;
    Post<BlockCounts> *chunk_counts;
    Post<ChunkEnd> *chunk_ends;
    Post<DcSums> *chunk_dc;

    // The index takes a thread block for each Huffman table, then for each slab, and then for each chunk.
    __host__ __device__ uint32_t indexers() const {
        return HUFFMAN_TABLES + slabs + chunks;
    }

    __device__ void doubt(JpegVerdict verdict) const {
        atomicMax(reinterpret_cast<uint32_t *>(note), uint32_t(verdict));
    }
};
