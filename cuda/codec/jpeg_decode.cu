// Decodes a JPEG in two steps: one indexes the scan's blocks, and one turns tiles of them into pixels.
// docs/jpeg.md has the whole story.
#include <unistd.h>

#include <atomic>

#include "cuda/codec/decode/index.cuh"
#include "cuda/codec/decode/tiles.cuh"
#include "cuda/codec/shared_launch.cuh"
#include "cuda/core/launcher.cuh"
#include "ops/core/clock.h"

// Indexers mostly wait, so as many should fit as shared memory allows. Turing holds only 1,024 threads.
#if __CUDA_ARCH__ == 750
constexpr int RESIDENT_INDEXERS = 1;
#else
constexpr int RESIDENT_INDEXERS = 5;
#endif
constexpr int RESIDENT_TILES = 3;

// A file that needs no more thread blocks than this, about a megapixel, takes both steps in one launch, which
// it shares with other such files. With larger files the tiles that wait for the index would be in the way.
constexpr int64_t MAX_SMALL_GRID = 128;

static __global__ void __launch_bounds__(RELAY_THREADS, RESIDENT_INDEXERS)
    index_large_jpeg(const __grid_constant__ DecodeJob job) {
    __shared__ IndexMemory memory;
    index_scan(job, blockIdx.x, memory);
}

static __global__ void __launch_bounds__(TILE_THREADS, RESIDENT_TILES)
    decode_large_jpeg(const __grid_constant__ DecodeJob job, const __grid_constant__ Tiling tiling,
                      uint8_t *out) {
    __shared__ TileMemory memory;
    decode_tile(job, tiling, memory, out);
}

struct SmallJpeg {
    DecodeJob job;
    Tiling tiling;
    uint8_t *out;
};

static __global__ void __launch_bounds__(TILE_THREADS, RESIDENT_TILES)
    decode_small_jpegs(const SmallJpeg *__restrict__ files, const __grid_constant__ BlockShares shares) {
    static_assert(TILE_THREADS == RELAY_THREADS);
    __shared__ union {
        IndexMemory index;
        TileMemory tile;
    } memory;
    int own = shares.own_job();
    const DecodeJob &job = files[own].job;
    uint32_t indexer = blockIdx.x - shares.starts[own];
    if (indexer < job.indexers()) return index_scan(job, indexer, memory.index);
    join_posts(job.finished, job.indexers(), job.stamp);
    Tiling tiling = files[own].tiling;
    tiling.first_thread_block = shares.starts[own] + job.indexers();
    decode_tile(job, tiling, memory.tile, files[own].out);
}

// Stamps start at random, so that no file's bytes or pixels left in scratch memory can imitate one.
static uint64_t new_stamp() {
    static std::atomic<uint64_t> next = [] {
        uint64_t first = 0;
        return getentropy(&first, sizeof first) == 0 ? first : uint64_t(clock_ms() * 1e6);
    }();
    return next++;
}

static void describe_mcu(DecodeJob &job) {
    const JpegDecodeParams &params = job.params;
    for (int c = 0; c < params.channels; c++) {
        const JpegDecodeComponent &component = params.components[c];
        uint32_t blocks = component.across * component.down;
        (c == 0 ? job.luma_blocks : job.chroma_blocks) = blocks;
        for (uint32_t i = 0; i < blocks; i++, job.mcu_blocks++) {
            job.dc_pattern |= component.dc_code << job.mcu_blocks;
            job.ac_pattern |= component.ac_code << job.mcu_blocks;
        }
    }
    // Where all blocks use the same tables, a wrong phase reads the same bits and would never be put right.
    job.period = job.dc_pattern == 0 && job.ac_pattern == 0 ? 1 : job.mcu_blocks;
}

static DecodeJob describe_job(const Band *band) {
    DecodeJob job = {*static_cast<const JpegDecodeParams *>(band->stage->params)};
    job.scan = band->in;
    job.scan_bytes = uint32_t(image_bytes(&band->stage->in));
    job.slabs = uint32_t(ceil_div(job.scan_bytes, SLAB_BYTES));
    job.chunks = uint32_t(ceil_div(job.scan_bytes, CHUNK_BYTES));
    describe_mcu(job);
    uint32_t mcus = job.params.mcus_across * job.params.mcus_down;
    job.blocks = mcus * job.mcu_blocks;
    job.interval_blocks =
        job.params.restart_interval > 0 ? job.params.restart_interval * job.mcu_blocks : job.blocks;
    job.intervals = job.params.restart_interval > 0 ? uint32_t(ceil_div(mcus, job.params.restart_interval)) : 1;
    job.stamp = new_stamp();
    job.note = band->note;
    return job;
}

// Lays the job's arrays out from `scratch`, or only measures them if that is null. Returns their size.
static int64_t place_arrays(DecodeJob &job, uint8_t *scratch) {
    int64_t size = 0;
    auto place = [&](auto *&array, int64_t count) {
        if (scratch) array = reinterpret_cast<std::remove_reference_t<decltype(array)>>(scratch + size);
        size += round_up(count * int64_t(sizeof *array), BUFFER_MARGIN);
    };
    place(job.tables, 1);
    place(job.stream, int64_t(job.chunks) * CHUNK_WORDS + 3); // readers fetch ahead
    place(job.interval_ends, job.intervals);
    place(job.entries, job.blocks);
    place(job.dc_before_piece, int64_t(job.chunks) * CHUNK_PIECES);
    place(job.slab_counts, job.slabs);
    place(job.finished, job.indexers());
    place(job.likely_states, job.chunks);
    place(job.chunk_counts, job.chunks);
    place(job.chunk_ends, job.chunks);
    place(job.chunk_dc, job.chunks);
    return size;
}

static Status launch_jpeg_decode(const Band *band, Error *error) {
    DecodeJob job = describe_job(band);
    int64_t array_bytes = place_arrays(job, nullptr);
    TRY(buffer_reserve(band->scratch, array_bytes + MAX_SHARERS * int64_t(sizeof(SmallJpeg)), error));
    place_arrays(job, band->scratch->data);
    Tiling tiling = plan_tiles(job.params);
    if (int64_t grid = job.indexers() + tiling.tiles(); grid <= MAX_SMALL_GRID) {
        // It is never destroyed, since threads may still be waiting in it when the process exits.
        static auto &small_files = *new SharedLaunch<SmallJpeg>(decode_small_jpegs, TILE_THREADS);
        auto *room = reinterpret_cast<SmallJpeg *>(band->scratch->data + array_bytes);
        return small_files.run({job, tiling, band->out}, grid, room, stream_of(band), error);
    }
    TRY(launch(index_large_jpeg, {job.indexers(), RELAY_THREADS}, stream_of(band), error, job));
    return launch(decode_large_jpeg, {tiling.tiles(), TILE_THREADS}, stream_of(band), error, job, tiling,
                  band->out);
}

LAUNCHER(jpeg_decode_op, launch_jpeg_decode);
