// Both passes in one kernel, which reads and writes each byte about once. The sums are integers, so the bytes
// are those of any other order of adding.
//
// A block walks down a tile, and each warp has a strip of its columns. The block fetches a slab of input rows,
// and each warp filters it across, into a ring. Once the ring holds all that 16 output rows need, the warp
// filters them down, and the block writes them.
#include "cuda/geometry/resize/tensor.cuh"

#include "cuda/core/async_copy.cuh"
#include "cuda/core/divider.cuh"
#include "cuda/core/store_row.cuh"
#include "cuda/geometry/resize/strips.cuh"

extern "C" {
#include "ops/geometry/resize/resample.h"
}

// A team of threads fetches or writes one row.
constexpr int WARPS = 4, THREADS = WARPS * WARP, TEAM = THREADS / STRIP;
constexpr int BLOCKS_A_MULTIPROCESSOR = 4, MAX_TILE_STRIPS = 40;
constexpr int64_t MAX_MATRIX_BYTES = 64 << 20;

struct TensorResize {
    Strips across, down;
    const uint8_t *in;
    uint8_t *out;
    int32_t in_stride, in_rows, out_stride;
    Divider tiles_across, ring_slabs;
    int32_t tile_strips;  // down
    int32_t slab_pitch;   // in packs
    int32_t slab_buffers; // with 2, the next slab arrives while one is filtered
};

template <int CHANNELS>
struct Tile {
    static constexpr int OUT_BYTES = WARPS * STRIP * CHANNELS;
    // There are two of these in turn, which saves a barrier.
    struct alignas(PACK_BYTES) Output {
        uint32_t rows[STRIP][OUT_BYTES / 4 + 1];
    };
    // A slab of one strip after the pass across. Each lane reads back only what it wrote.
    using Narrowed = uint32_t[2][CHANNELS][WARP];

    const TensorResize &job;
    int first_strip, strip; // across: the block's first, and the warp's
    Span columns, own_columns;
    Output *outputs;
    Narrowed *ring;
    uint4 *slabs;

    static int64_t shared_bytes(const TensorResize &job) {
        return 2 * sizeof(Output) + WARPS * job.ring_slabs.divisor * sizeof(Narrowed) +
               int64_t(job.slab_buffers) * SLAB * job.slab_pitch * PACK_BYTES;
    }

    __device__ Tile(const TensorResize &whole, int column)
        : job(whole), first_strip(column * WARPS),
          strip(min(first_strip + int(threadIdx.x) / WARP, job.across.count() - 1)),
          columns(job.across.inputs(first_strip, WARPS)), own_columns(job.across.inputs(strip)),
          outputs(dynamic_shared<Output>()) {
        auto *rings = reinterpret_cast<Narrowed *>(outputs + 2);
        ring = rings + threadIdx.x / WARP * job.ring_slabs.divisor;
        slabs = reinterpret_cast<uint4 *>(rings + WARPS * job.ring_slabs.divisor);
    }

    // Where the tile's part of a row starts, in bytes from the aligned start of the input.
    __device__ int64_t row_start(int slab, int row) const {
        return int64_t(min(slab * SLAB + row, job.in_rows - 1)) * job.in_stride + columns.first * CHANNELS;
    }

    __device__ uint4 *fetched_row(int slab, int row) const {
        return slabs + ((slab & (job.slab_buffers - 1)) * SLAB + row) * job.slab_pitch;
    }

    // Whole aligned packs are fetched, so each row keeps the skew that it has in the image.
    __device__ void fetch(int slab) const {
        int row = threadIdx.x / TEAM;
        int64_t start = row_start(slab, row);
        const uint4 *from = reinterpret_cast<const uint4 *>(job.in + (start & -PACK_BYTES));
        int size = int(start & (PACK_BYTES - 1)) + (columns.end - columns.first) * CHANNELS;
        uint4 *to = fetched_row(slab, row);
#pragma unroll 1
        for (int pack = threadIdx.x % TEAM; pack * PACK_BYTES < size; pack += TEAM)
            start_copy(to + pack, from + pack);
    }

    // The last step reads on past what was fetched, where the weights are 0.
    __device__ void filter_across(int slab) const {
        int lane = threadIdx.x % WARP, left = (own_columns.first - columns.first + lane % 4 * 8) * CHANNELS;
        const uint32_t *words[2];
        int offsets[2];
#pragma unroll
        for (int group = 0; group < 2; group++) {
            int row = 8 * group + lane / 4;
            offsets[group] = int(row_start(slab, row) & (PACK_BYTES - 1)) + left;
            words[group] = reinterpret_cast<const uint32_t *>(fetched_row(slab, row)) + offsets[group] / 4u;
        }
        StripSums<CHANNELS> sums(job.across.lane_matrices(strip), own_columns, [&](int group) {
            Words<2 * CHANNELS> pixels;
#pragma unroll
            for (int w = 0; w < 2 * CHANNELS; w++)
                pixels.at[w] = __funnelshift_r(words[group][w], words[group][w + 1], 8 * offsets[group]);
            words[group] += STEP * CHANNELS / 4;
            return planes_of(pixels);
        });
        Narrowed &narrowed = ring[job.ring_slabs.divide(uint32_t(slab)).rest];
#pragma unroll
        for (int i = 0; i < 2 * CHANNELS; i++) {
            auto level = [&](int row) { return sums.level(i % 2, row, i / 2); };
            narrowed[i % 2][i / 2][lane] = clipped_bytes(level(0), level(1), level(2), level(3));
        }
    }

    // Turns 8 pixels into 8 samples of each channel.
    __device__ static Words<2> planes_of(const Words<2> &gray) {
        return gray;
    }

    __device__ static Words<6> planes_of(const Words<6> &pixels) {
        Words<6> planes;
#pragma unroll
        for (int half = 0; half < 2; half++) {
            const uint32_t *in = pixels.at + 3 * half;
            uint32_t early = __byte_perm(in[0], in[1], 0x5241), late = __byte_perm(in[1], in[2], 0x6352);
            planes.at[half] = __byte_perm(in[0], late, 0x5430);
            planes.at[2 + half] = __byte_perm(early, late, 0x7610);
            planes.at[4 + half] = __byte_perm(early, in[2], 0x7432);
        }
        return planes;
    }

    __device__ void filter_down(int strip_down, Span rows) const {
        int lane = threadIdx.x % WARP;
        uint32_t slot = job.ring_slabs.divide(uint32_t(rows.first) / SLAB).rest;
        auto next_slab = [&] {
            const Narrowed *narrowed = ring + slot;
            slot = slot + 1 == job.ring_slabs.divisor ? 0 : slot + 1;
            return narrowed;
        };
        const Narrowed *pair[2];
        StripSums<CHANNELS> sums(job.down.lane_matrices(strip_down), rows, [&](int group) {
            if (group == 0) pair[0] = next_slab(), pair[1] = next_slab();
            Words<2 * CHANNELS> samples;
#pragma unroll
            for (int w = 0; w < 2 * CHANNELS; w++)
                samples.at[w] = (*pair[w % 2])[group][w / 2][lane];
            return samples;
        });
#pragma unroll
        for (int i = 0; i < 2 * CHANNELS; i++) {
            int lower = i / CHANNELS, w = i % CHANNELS;
            auto level = [&](int byte) {
                return sums.level(lower, (4 * w + byte) / CHANNELS, (4 * w + byte) % CHANNELS);
            };
            outputs[strip_down % 2u]
                .rows[8 * lower + lane / 4][(threadIdx.x / WARP * 4 + lane % 4) * CHANNELS + w] =
                clipped_bytes(level(0), level(1), level(2), level(3));
        }
    }

    __device__ void write(int strip_down) const {
        int row = threadIdx.x / TEAM, y = strip_down * STRIP + row, left = first_strip * STRIP * CHANNELS;
        if (y >= job.down.outputs) return;
        store_row_part<TEAM>(job.out + int64_t(y) * job.out_stride + left, outputs[strip_down % 2u].rows[row],
                             0, min(OUT_BYTES, job.out_stride - left));
    }
};

template <int CHANNELS>
__global__ void __launch_bounds__(THREADS, BLOCKS_A_MULTIPROCESSOR)
    resize_tiles(const __grid_constant__ TensorResize job) {
    Quotient place = job.tiles_across.divide(blockIdx.x);
    Tile<CHANNELS> tile(job, place.rest);
    int first = place.whole * job.tile_strips, end = min(first + job.tile_strips, job.down.count());
    Span all_rows = job.down.inputs(first, job.tile_strips), next_rows = job.down.inputs(first);
    int slab = all_rows.first / SLAB;
    tile.fetch(slab);
    for (int strip = first; strip < end; strip++) {
        Span rows = next_rows;
        next_rows = job.down.inputs(min(strip + 1, end - 1));
        job.down.prefetch(min(strip + 1, end - 1));
        for (; slab * SLAB < rows.end; slab++) {
            bool has_next = (slab + 1) * SLAB < all_rows.end;
            finish_copies();
            if (has_next && job.slab_buffers == 2) tile.fetch(slab + 1);
            tile.filter_across(slab);
            if (!has_next || job.slab_buffers == 2) continue;
            __syncthreads();
            tile.fetch(slab + 1);
        }
        tile.filter_down(strip, rows);
        __syncthreads();
        tile.write(strip);
    }
}

static __global__ void __launch_bounds__(THREADS) weigh_strips(Strips across, Strips down, const void *table) {
    int index = int(thread_index() / WARP), across_steps = across.count() * across.steps;
    if (index < across_steps)
        make_matrices(across, table, index);
    else
        make_matrices(down, table, index - across_steps);
}

template <int CHANNELS>
static Status launch_tiles(const Band *band, bool *taken, Error *error) {
    const Stage *stage = band->stage;
    // These look at the host's table until the sizes are known.
    Strips across = {column_taps(stage->table), int32_t(stage->out.width)};
    Strips down = {row_taps(stage, stage->table) + band->out_rows.first, int32_t(row_count(band->out_rows)),
                   int32_t(band->in_rows.first), true};
    across.steps = int32_t(ceil_div(across.longest_span(1), STEP));
    down.steps = int32_t(ceil_div(down.longest_span(1), STEP));
    int64_t columns = ceil_div(across.count(), WARPS), packs = across.matrix_packs() + down.matrix_packs();
    TensorResize job = {across,
                        down,
                        band->in,
                        band->out,
                        int32_t(row_bytes(&stage->in)),
                        int32_t(row_count(band->in_rows)),
                        int32_t(row_bytes(&stage->out)),
                        Divider(columns),
                        Divider(max64(ceil_div(down.longest_span(1), SLAB), 1))};
    job.slab_pitch = int32_t(ceil_div((across.longest_span(WARPS) + STEP) * CHANNELS, PACK_BYTES) + 2) | 1;
    job.slab_buffers = 2;
    if (Tile<CHANNELS>::shared_bytes(job) > shared_memory_limit() / BLOCKS_A_MULTIPROCESSOR)
        job.slab_buffers = 1;
    // Tall tiles share few input rows with each other, but there must be enough of them to fill the card.
    int64_t tiles_down = max64(resident_blocks(INT32_MAX, BLOCKS_A_MULTIPROCESSOR) / columns, 1);
    job.tile_strips = int32_t(min64(ceil_div(down.count(), tiles_down), MAX_TILE_STRIPS));
    Grid grid = {columns * ceil_div(down.count(), job.tile_strips), THREADS, Tile<CHANNELS>::shared_bytes(job)};
    *taken = grid.shared_bytes <= shared_memory_limit() && packs * PACK_BYTES <= MAX_MATRIX_BYTES;
    if (!*taken) return STATUS_OK;

    TRY(buffer_reserve(band->scratch, packs * PACK_BYTES, error));
    job.across.taps = column_taps(band->table);
    job.down.taps = row_taps(stage, band->table) + band->out_rows.first;
    job.across.matrices = reinterpret_cast<uint4 *>(band->scratch->data);
    job.down.matrices = job.across.matrices + across.matrix_packs();
    TRY(launch(weigh_strips, {ceil_div(packs / DIGITS, THREADS), THREADS}, stream_of(band), error, job.across,
               job.down, band->table));
    return launch(resize_tiles<CHANNELS>, grid, stream_of(band), error, job);
}

Status launch_tensor_resize(const Band *band, bool *taken, Error *error) {
    const Shape &in = band->stage->in;
    *taken = false;
    if (in.maxval != UINT8_MAX || has_extra_channel(&in)) return STATUS_OK;
    return in.channels == 1 ? launch_tiles<1>(band, taken, error) : launch_tiles<3>(band, taken, error);
}
