// blur and sharpen. With one chunk of taps, a single kernel makes both passes and the floats between them stay
// in shared memory. With more, the columns that tiles share would cost too much, so there is a kernel a pass.
#include "cuda/core/launcher.cuh"
#include "cuda/filter/blur_passes.cuh"

namespace blur_kernels {

constexpr int THREADS = TILE_ROWS * WARP;
// The longest segment, what a chunk of taps adds to it, and a quad for alignment.
constexpr int LINE_QUADS = (WARP * RUN + (CHUNK_TAPS - 1) * MAX_CHANNELS) / QUAD + 1;
// As a bound on blocks, this holds threads to 80 registers, so that three of the usual blocks fit.
constexpr int FUSED_THREAD_BOUND = 384;
constexpr int64_t MAX_SCRATCH_BYTES = 256 << 20;

// Tiles are TILE_ROWS by `width` samples.
struct Tiling {
    int32_t width;
    Divider across;

    Tiling(const Blur &blur, int64_t tile_width)
        : width(int32_t(tile_width)), across(ceil_div(blur.samples, tile_width)) {}

    int64_t blocks(const Blur &blur) const {
        return across.divisor * ceil_div(blur.out_rows, TILE_ROWS);
    }
};

struct Tile {
    int top, left, width;

    __device__ Tile(const Blur &blur, const Tiling &tiling) {
        Quotient place = tiling.across.divide(blockIdx.x);
        top = place.whole * TILE_ROWS, left = place.rest * tiling.width;
        width = min(tiling.width, blur.samples - left);
    }
};

// As a kernel's parameter, weights reach all lanes without a load. Without alpha they are also scaled, by
// powers of two that make up for samples taken as bits. That changes no rounding, and saves the conversions.
struct ChunkWeights {
    float down[CHUNK_TAPS], along[CHUNK_TAPS];

    ChunkWeights(const Stage *stage, int taps) {
        bool as_bits = !has_alpha(&stage->in);
        for (int tap = 0; tap < CHUNK_TAPS; tap++) {
            float weight = tap < taps ? static_cast<const float *>(stage->table)[tap] : 0;
            down[tap] = ldexpf(weight, as_bits ? 127 : 0);
            along[tap] = ldexpf(weight, as_bits ? 149 - 127 : 0);
        }
    }
};

template <class T, int CHANNELS, int GROUP, bool ALIGNED>
__global__ void __launch_bounds__(FUSED_THREAD_BOUND, 2)
    blur_fused(Blur blur, Tiling tiling, const __grid_constant__ ChunkWeights weights) {
    __shared__ Quad lines[TILE_ROWS][LINE_QUADS];
    Tile tile(blur, tiling);
    int first_input = tile.left - blur.radius * CHANNELS, origin = first_input & -QUAD;
    int left = origin + QUAD * threadIdx.x;
    bool in_row = left >= 0 && left < blur.samples;
    if (__any_sync(ALL_LANES, in_row)) {
        Quad sums[TILE_ROWS];
        convolve_down<T, GROUP, ALIGNED, GROUP == 1>(sums, blur, weights.down, tile.top, in_row ? left : 0, 0);
#pragma unroll
        for (int i = 0; i < TILE_ROWS; i++)
            lines[i][threadIdx.x] = sums[i];
    }
    __syncthreads();

    // The shuffle tells the compiler that a warp stays together, which it must to share its weights.
    int warp = __shfl_sync(ALL_LANES, threadIdx.x / WARP, 0), lane = threadIdx.x % WARP;
    if (warp >= min(TILE_ROWS, blur.out_rows - tile.top)) return;
    float *line = reinterpret_cast<float *>(lines[warp]);
    int end = first_input + tile.width + (blur.taps - 1) * CHANNELS;
#pragma unroll 1
    for (int at = first_input + lane; at < 0; at += WARP)
        line[at - origin] = line[edge_sample<CHANNELS>(blur, at) - origin];
#pragma unroll 1
    for (int at = blur.samples + lane; at < end; at += WARP)
        line[at - origin] = line[edge_sample<CHANNELS>(blur, at) - origin];
    __syncwarp();
    Floats<1> sums[RUN];
    convolve_along<CHANNELS, sizeof(T) == 1 && GROUP == 1>(sums, blur, weights.along,
                                                           line + first_input - origin, tile.width, 0);
    store_segment<T, CHANNELS, GROUP>(blur, sums, lines[warp], tile.top + warp, tile.left, tile.width);
}

// The floats between the two kernels.
struct Between {
    Quad *quads;
    int64_t row_quads;
};

template <class T, int GROUP>
__global__ void __launch_bounds__(THREADS, 2) blur_down(Blur blur, Tiling tiling, Between between) {
    Tile tile(blur, tiling);
    int left = tile.left + QUAD * threadIdx.x;
    if (left >= blur.samples) return;
    Quad totals[TILE_ROWS] = {}, sums[TILE_ROWS];
    for (int first = 0; first < blur.taps; first += CHUNK_TAPS) {
        convolve_down<T, GROUP, false, false>(sums, blur, blur.weights, tile.top, left, first);
        add_chunk(totals, sums);
    }
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++)
        if (tile.top + i < blur.out_rows)
            between.quads[(tile.top + i) * between.row_quads + left / QUAD] = totals[i];
}

// Alpha matters only to the store, so it does not earn a kernel of its own.
template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS, 2)
    blur_along(Blur blur, Tiling tiling, Between between, bool alpha) {
    __shared__ Quad lines[TILE_ROWS][LINE_QUADS];
    Tile tile(blur, tiling);
    int warp = threadIdx.x / WARP, row = tile.top + warp;
    if (row >= blur.out_rows) return;
    const auto *in = reinterpret_cast<const float *>(between.quads + row * between.row_quads);
    float *line = reinterpret_cast<float *>(lines[warp]);
    Floats<1> totals[RUN] = {}, sums[RUN];
    for (int first = 0; first < blur.taps; first += CHUNK_TAPS) {
        int origin = tile.left + (first - blur.radius) * CHANNELS;
        int count = tile.width + (chunk_taps(blur.taps, first) - 1) * CHANNELS;
        __syncwarp();
#pragma unroll 8
        for (int i = threadIdx.x % WARP; i < count; i += WARP) {
            int at = origin + i;
            line[i] = __ldg(in + (at >= 0 && at < blur.samples ? at : edge_sample<CHANNELS>(blur, at)));
        }
        __syncwarp();
        convolve_along<CHANNELS, false>(sums, blur, blur.weights, line, tile.width, first);
        add_chunk(totals, sums);
    }
    if constexpr (CHANNELS % 2 == 0)
        if (alpha)
            return store_segment<T, CHANNELS, CHANNELS>(blur, totals, lines[warp], row, tile.left, tile.width);
    store_segment<T, CHANNELS, 1>(blur, totals, lines[warp], row, tile.left, tile.width);
}

// The widest segment, up to `limit` samples, that a warp can take and that holds whole pixels and quads.
static int segment_width(const Blur &blur, int limit = WARP * RUN) {
    int unit = blur.channels == 3 ? 3 * QUAD : QUAD;
    return min(limit, WARP / blur.channels * blur.channels * RUN) / unit * unit;
}

template <class T, int CHANNELS, int GROUP>
static Status launch_fused(const Band *band, const Blur &blur, Error *error) {
    // A long overlap gets warps of its own for the way down.
    int overlap = (blur.taps - 1) * blur.channels + (-blur.radius * blur.channels & (QUAD - 1));
    int threads = max(THREADS, (segment_width(blur) + overlap) / (QUAD * WARP) * WARP);
    Tiling tiling(blur, segment_width(blur, QUAD * threads - overlap));
    // Only 8-bit images are common enough to earn a second kernel for widths that align their rows.
    constexpr bool ALWAYS_ALIGNED = CHANNELS * sizeof(T) % 4 == 0;
    auto kernel = blur_fused<T, CHANNELS, GROUP, ALWAYS_ALIGNED>;
    if constexpr (sizeof(T) == 1)
        if (blur.stride % 4 == 0) kernel = blur_fused<T, CHANNELS, GROUP, true>;
    return launch(kernel, {tiling.blocks(blur), threads}, stream_of(band), error, blur, tiling,
                  ChunkWeights(band->stage, blur.taps));
}

template <class T, int CHANNELS, int GROUP>
static Status launch_passes(const Band *band, Blur blur, Error *error) {
    int64_t row_quads = ceil_div(blur.samples, QUAD), row_size = row_quads * int64_t(sizeof(Quad));
    int64_t rows = blur.out_rows, slice = min64(rows, max64(MAX_SCRATCH_BYTES / row_size, 1));
    TRY(buffer_reserve(band->scratch, slice * row_size, error));
    Between between = {reinterpret_cast<Quad *>(band->scratch->data), row_quads};
    Tiling down(blur, QUAD * THREADS), along(blur, segment_width(blur));
    for (; rows > 0; rows -= slice) {
        blur.out_rows = int32_t(min64(slice, rows));
        TRY(launch(blur_down<T, GROUP>, {down.blocks(blur), THREADS}, stream_of(band), error, blur, down,
                   between));
        TRY(launch(blur_along<T, CHANNELS>, {along.blocks(blur), THREADS}, stream_of(band), error, blur, along,
                   between, GROUP > 1));
        blur.top += blur.out_rows;
        blur.out += int64_t(blur.out_rows) * blur.stride;
    }
    return STATUS_OK;
}

template <class T, int CHANNELS, int GROUP>
static Status launch_layout(const Band *band, const Blur &blur, Error *error) {
    return blur.taps <= CHUNK_TAPS ? launch_fused<T, CHANNELS, GROUP>(band, blur, error)
                                   : launch_passes<T, CHANNELS, GROUP>(band, blur, error);
}

static Status launch_blur(const Band *band, Error *error) {
    const Shape &shape = band->stage->in;
    const auto *params = static_cast<const BlurParams *>(band->stage->params);
    Blur blur = {filter_band(band),
                 static_cast<const float *>(band->table),
                 int32_t(params->radius),
                 params->taps,
                 shape.maxval,
                 float(params->amount),
                 params->threshold_levels};
    return with_layout<1, 2, 3, 4>(shape, [&](auto sample, auto channels) {
        using T = decltype(sample);
        constexpr int ALPHA_GROUP = channels % 2 ? 1 : int(channels);
        return has_alpha(&shape) ? launch_layout<T, channels, ALPHA_GROUP>(band, blur, error)
                                 : launch_layout<T, channels, 1>(band, blur, error);
    });
}

LAUNCHER(blur_op, launch_blur);

} // namespace blur_kernels
