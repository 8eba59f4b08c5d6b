// Both passes in one kernel, which reads and writes each byte about once.
//
// A block walks down a tile, and each warp has a strip of its columns. The block fetches a slab of input rows,
// and each warp filters it across, into a ring. Once the ring holds all that 16 output rows need, the warp
// filters them down, and the block writes them.
#include "cuda/geometry/resize/tensor.cuh"

#include <initializer_list>

#include "cuda/core/divider.cuh"
#include "cuda/geometry/resize/planes.cuh"
#include "cuda/geometry/resize/tile_rows.cuh"

extern "C" {
#include "ops/geometry/resize/resample.h"
}

// Taller tiles share fewer rows, yet on an H200 they are no quicker.
constexpr int MAX_TILE_STRIPS = 28;
// A second slab gets room unless fewer blocks than this would then fit in a multiprocessor.
constexpr int FEWEST_BLOCKS = 3;
constexpr int64_t MAX_MATRIX_BYTES = 64 << 20;

// What a strip down needs of the ring.
struct alignas(PACK_BYTES) Window {
    int32_t end_slab, first_slot, steps;
};

// Shared memory holds the writer's buffers, a Window for each strip down, the ring, and the fetched slabs.
template <class F>
struct Places {
    static constexpr int WINDOWS = 2 * StripWriter<F::PIXEL>::BUFFER_BYTES;
    static constexpr int RING = WINDOWS + MAX_TILE_STRIPS * sizeof(Window);
    // A slot of the ring holds a slab after the pass across. Each thread reads back only what it wrote.
    static constexpr int SLOT_BYTES = 2 * F::PLANES * THREADS * sizeof(uint32_t);
};

struct TensorResize {
    Strips across, down;
    const uint8_t *in;
    uint8_t *out;
    int32_t in_stride, out_stride, maxval;
    Divider tiles_across, ring_slots;
    int32_t ring_bytes, slab_pitch;
    int32_t second_slab; // its offset, so that it can arrive while the first is filtered; 0 if there is no room
    int32_t tile_strips; // down
};

// A warp's two passes. Slots are named by their offsets in the ring.
template <class F, int ACROSS, int DOWN>
class StripFilter {
    static constexpr int RUN_WORDS = F::RUN * F::PIXEL / 4;
    const TensorResize &job;
    StripWeights<ACROSS> across_weights;
    uint32_t starts[2]; // the places of the lane's inputs in each group of rows
    uint32_t shift;     // in bits: rows that are 8 apart lie alike in their words
    uint32_t ring;      // the place of the thread's first word

    __device__ uint32_t &in_ring(int slot, int group, int plane) const {
        return shared_at<uint32_t>(ring + slot)[(group * F::PLANES + plane) * THREADS];
    }

  public:
    __device__ StripFilter(const TensorResize &whole, int strip, int first_byte)
        : job(whole), across_weights(job.across, strip), ring(shared_place(Places<F>::RING + 4 * threadIdx.x)) {
        int left = (job.across.inputs(strip).first + threadIdx.x % 4 * F::RUN) * F::PIXEL - first_byte;
#pragma unroll
        for (int group = 0; group < 2; group++) {
            uint32_t row = 8 * group + threadIdx.x % WARP / 4;
            uint32_t skew = (row * job.in_stride + first_byte) % PACK_BYTES;
            starts[group] =
                shared_place(Places<F>::RING + job.ring_bytes + row * job.slab_pitch + ((skew + left) & ~3U));
            if (group == 0) shift = pinned(8 * (skew + left));
        }
    }

    __device__ int slot_after(int slot) const {
        return slot + Places<F>::SLOT_BYTES == job.ring_bytes ? 0 : slot + Places<F>::SLOT_BYTES;
    }

    __device__ void across(int slab_offset, int slot) const {
        auto inputs = [&](int group) {
            return [this, words = shared_at<uint32_t>(starts[group] + slab_offset)]() mutable {
                Words<F::PIXEL> pixels;
#pragma unroll
                for (int w = 0; w < F::PIXEL; w++) {
                    const uint32_t *word = words + w / RUN_WORDS * 4 * RUN_WORDS + w % RUN_WORDS;
                    pixels.at[w] = F::RUN == 1 ? word[0] : __funnelshift_r(word[0], word[1], shift);
                }
                words += 4 * F::PIXEL;
                return planes_of<F>(pixels);
            };
        };
        Levels<F> results[2];
        filter_strip(across_weights, job.across.steps, job.maxval, inputs, results);
#pragma unroll
        for (int lower = 0; lower < 2; lower++) {
            Words<F::PLANES> planes = results[lower].planes();
#pragma unroll
            for (int plane = 0; plane < F::PLANES; plane++)
                in_ring(slot, lower, plane) = planes.at[plane];
        }
    }

    __device__ void down(const StripWeights<DOWN> &weights, Window window, Levels<F> (&results)[2]) const {
        auto inputs = [&](int group) {
            return [this, group, slot = window.first_slot]() mutable {
                Words<F::PLANES> planes;
#pragma unroll
                for (int plane = 0; plane < F::PLANES; plane++)
                    planes.at[plane] = in_ring(slot, group, plane);
                slot = slot_after(slot);
                return planes;
            };
        };
        filter_strip(weights, window.steps, job.maxval, inputs, results);
    }
};

// ACROSS and DOWN are the steps of a strip, and a multiprocessor has registers for BLOCKS.
template <class F, int ACROSS, int DOWN, int BLOCKS>
__global__ void __launch_bounds__(THREADS, BLOCKS) resize_tiles(const __grid_constant__ TensorResize job) {
    // Enough for the usual slab: the tile's strips overlap, and span about three strips' steps.
    constexpr int TURNS =
        ACROSS == ANY_STEPS ? 4 : (3 * ACROSS * STEP * F::PIXEL - 1) / (TEAM * PACK_BYTES) + 1;
    Quotient place = job.tiles_across.divide(blockIdx.x);
    int first = place.whole * job.tile_strips, strips = min(job.tile_strips, job.down.count() - first);
    Span rows = job.down.inputs(first, strips), columns = job.across.inputs(place.rest * WARPS, WARPS);
    SlabFetcher fetcher(job.in, job.in_stride, {columns.first * F::PIXEL, columns.end * F::PIXEL}, rows,
                        Places<F>::RING + job.ring_bytes, job.slab_pitch);
    fetcher.fetch<0>(job.in_stride, 0);
    Window *windows = dynamic_shared<Window>() + Places<F>::WINDOWS / sizeof(Window);
    if (int(threadIdx.x) < strips) {
        Span own = job.down.inputs(first + threadIdx.x);
        int first_slot = job.ring_slots.divide(uint32_t(own.first - rows.first) / SLAB).rest;
        windows[threadIdx.x] = {(own.end - rows.first + SLAB - 1) / SLAB, first_slot * Places<F>::SLOT_BYTES,
                                (own.end - own.first + STEP - 1) / STEP};
    }
    int own_strip = min(int(place.rest * WARPS + threadIdx.x / WARP), job.across.count() - 1);
    StripFilter<F, ACROSS, DOWN> filter(job, own_strip, columns.first * F::PIXEL);
    StripWriter<F::PIXEL> writer(job.out, job.out_stride, place.rest, {first * STRIP, job.down.outputs});
    finish_copies();

    int slab = 0, slab_offset = 0, slot = 0;
    StripWeights<DOWN> weights(job.down, first);
    Window window = windows[0];
    for (int strip = 0; strip < strips; strip++) {
        while (slab < window.end_slab) {
            if (job.second_slab) fetcher.fetch<TURNS>(job.in_stride, job.second_slab - slab_offset);
            filter.across(slab_offset, slot);
            slab_offset = job.second_slab - slab_offset, slot = filter.slot_after(slot);
            if (!job.second_slab) __syncthreads(), fetcher.fetch<0>(job.in_stride, 0);
            if (++slab < window.end_slab) finish_copies();
        }
        Levels<F> results[2];
        int buffer = strip % 2 * writer.BUFFER_BYTES, next = min(strip + 1, strips - 1);
        Window own = window;
        window = windows[next];
        filter.down(weights, own, results);
        writer.put(buffer, 0, results[0].pixels());
        writer.put(buffer, 1, results[1].pixels());
        weights = StripWeights<DOWN>(job.down, first + next);
        // One barrier serves both the results and the next slab.
        if (slab < window.end_slab) await_copies();
        __syncthreads();
        writer.write(job.out_stride, buffer);
    }
}

static __global__ void __launch_bounds__(THREADS) weigh_strips(Strips across, Strips down, const void *table) {
    int index = int(thread_index() / WARP), across_steps = across.count() * across.steps;
    if (index < across_steps)
        make_matrices(across, table, index);
    else
        make_matrices(down, table, index - across_steps);
}

// The blocks of this size that fit in a multiprocessor's shared memory, where each takes 1 KB more.
static int64_t blocks_that_fit(int64_t shared_bytes) {
    return (shared_memory_limit() + 1024) / (shared_bytes + 1024);
}

// Tall tiles share few input rows with each other, but they must fill the card, and in whole waves.
static int32_t tile_height(int64_t columns, int64_t strips, int64_t blocks_each) {
    int64_t resident = resident_blocks(INT32_MAX, int(blocks_each));
    int64_t waves = ceil_div(columns * ceil_div(strips, MAX_TILE_STRIPS), resident);
    return int32_t(ceil_div(strips, waves * resident / columns));
}

// One form of resize_tiles, and the sizes that go with it.
struct Kernel {
    void (*function)(TensorResize);
    int32_t across_steps, down_steps, blocks, pixel, run, ring_start, slot_bytes;

    // Spare steps have weights of 0. Across, more than one of them costs more than fixed steps save.
    bool suits(const TensorResize &job) const {
        int spare = across_steps - job.across.steps;
        return (across_steps == ANY_STEPS || spare == 0 || spare == 1) &&
               (down_steps == ANY_STEPS || job.down.steps <= down_steps);
    }
};

template <class F, int ACROSS = ANY_STEPS, int DOWN = ANY_STEPS, int BLOCKS = F::ALPHA ? 3 : 4>
static Kernel kernel_for() {
    return {resize_tiles<F, ACROSS, DOWN, BLOCKS>,
            ACROSS,
            DOWN,
            BLOCKS,
            F::PIXEL,
            F::RUN,
            Places<F>::RING,
            Places<F>::SLOT_BYTES};
}

static Status launch_tiles(const Band *band, TensorResize job, Kernel kernel, bool *taken, Error *error) {
    job.across.steps = max(job.across.steps, kernel.across_steps), job.across.run = kernel.run;
    job.down.steps = max(job.down.steps, kernel.down_steps);
    int64_t widest = int64_t(job.across.longest_span(WARPS)) * kernel.pixel;
    job.slab_pitch = spread_pitch(int(ceil_div(widest + PACK_BYTES - 1, PACK_BYTES))) * PACK_BYTES;
    // The steps of a strip read on past what was fetched, where the weights are 0.
    int64_t slab_bytes = int64_t(SLAB) * job.slab_pitch + job.across.steps * STEP * kernel.pixel + PACK_BYTES;
    int64_t ring_bytes = int64_t(job.ring_slots.divisor) * kernel.slot_bytes;
    int64_t shared_bytes = kernel.ring_start + ring_bytes + slab_bytes;
    int64_t packs = job.across.matrix_packs() + job.down.matrix_packs(), columns = job.tiles_across.divisor;
    *taken = shared_bytes <= shared_memory_limit() && packs * PACK_BYTES <= MAX_MATRIX_BYTES;
    if (!*taken) return STATUS_OK;
    job.ring_bytes = int32_t(ring_bytes);
    job.second_slab = blocks_that_fit(shared_bytes + slab_bytes) >= FEWEST_BLOCKS ? int32_t(slab_bytes) : 0;
    shared_bytes += job.second_slab;
    job.tile_strips =
        tile_height(columns, job.down.count(), min64(blocks_that_fit(shared_bytes), kernel.blocks));

    TRY(buffer_reserve(band->scratch, packs * PACK_BYTES, error));
    job.across.taps = column_taps(band->table);
    job.down.taps = row_taps(band->stage, band->table) + band->out_rows.first;
    job.across.matrices = reinterpret_cast<uint4 *>(band->scratch->data);
    job.down.matrices = job.across.matrices + job.across.matrix_packs();
    TRY(launch(weigh_strips, {ceil_div(packs / DIGITS, THREADS), THREADS}, stream_of(band), error, job.across,
               job.down, band->table));
    return launch(kernel.function,
                  {columns * ceil_div(job.down.count(), job.tile_strips), THREADS, shared_bytes},
                  stream_of(band), error, job);
}

// Takes the first of the kernels that suits the band. The last must suit any.
static Status launch_best(const Band *band, std::initializer_list<Kernel> kernels, bool *taken, Error *error) {
    const Stage *stage = band->stage;
    // These look at the host's table until the sizes are known.
    Strips across = {column_taps(stage->table), int32_t(stage->out.width)};
    Strips down = {row_taps(stage, stage->table) + band->out_rows.first, int32_t(row_count(band->out_rows)),
                   int32_t(band->in_rows.first), true, 2};
    int64_t tallest = down.longest_span(1);
    across.steps = int32_t(ceil_div(across.longest_span(1), STEP));
    down.steps = int32_t(ceil_div(tallest, STEP));
    TensorResize job = {across,
                        down,
                        band->in,
                        band->out,
                        int32_t(row_bytes(&stage->in)),
                        int32_t(row_bytes(&stage->out)),
                        int32_t(stage->in.maxval),
                        Divider(ceil_div(across.count(), WARPS)),
                        Divider(max64(ceil_div(tallest, SLAB), 1))};
    const Kernel *kernel = kernels.begin();
    while (!kernel->suits(job))
        kernel++;
    return launch_tiles(band, job, *kernel, taken, error);
}

Status launch_tensor_resize(const Band *band, bool *taken, Error *error) {
    using Gray = Format<uint8_t, 1>;
    using Rgb = Format<uint8_t, 3>;
    const Shape &in = band->stage->in;
    auto use = [&](std::initializer_list<Kernel> kernels) { return launch_best(band, kernels, taken, error); };
    *taken = false;
    if (in.type == SAMPLE_U16 && in.channels == 1) return use({kernel_for<Format<uint16_t, 1>>()});
    if (in.type == SAMPLE_U16 && in.channels == 3) return use({kernel_for<Format<uint16_t, 3>>()});
    if (in.maxval != UINT8_MAX) return STATUS_OK;
    // Only the commonest images earn kernels with fixed steps, since each takes half a second to compile.
    if (in.channels == 1)
        return use({kernel_for<Gray, 1, 1, 6>(), kernel_for<Gray, 2, 2, 5>(), kernel_for<Gray>()});
    if (in.channels == 3)
        return use({kernel_for<Rgb, 1, 1, 6>(), kernel_for<Rgb, 1, 2, 5>(), kernel_for<Rgb, 2, 2, 4>(),
                    kernel_for<Rgb, 2, ANY_STEPS, 3>(), kernel_for<Rgb, 3, ANY_STEPS, 3>(), kernel_for<Rgb>()});
    if (in.channels == 4 && has_alpha(&in)) return use({kernel_for<Format<uint8_t, 4>>()});
    return STATUS_OK;
}
