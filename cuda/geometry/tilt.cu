// rotate by any angle. A block copies the box of input that its tile of output draws on into shared memory,
// with the background filled in and a pixel to an int or two, so that blending has no edges or alignment to
// mind.
#include "cuda/core/divider.cuh"
#include "cuda/core/dot.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pixel_words.cuh"
#include "cuda/core/store_row.cuh"

extern "C" {
#include "ops/geometry/rotate/tilt.h"
}

namespace tilt_kernels {

constexpr int THREADS = PHASES, WARPS = THREADS / WARP, TILE_HEIGHT = WARP, QUAD = 4;

template <int PIXEL>
constexpr int TILE_WIDTH = PIXEL <= 4 ? 2 * WARP : WARP;

struct Tilting {
    TiltParams tilt;
    const uint8_t *in;
    uint8_t *out;
    const uint2 *weights;
    int32_t in_width, in_height, out_width, out_rows, top;
    Divider tiles_across;
    Offset to_box; // from the place of a tile's first patch to the least of all its patches
    Divider box_quads;
    int32_t box_rows, box_pitch;
    Layout layout;
    bool alpha, is_steep;
};

template <int PIXEL>
__device__ void load_box(const Tilting &job, int64_t left, int64_t top, PixelWords<PIXEL> *box) {
    constexpr int EACH = (PIXEL + 3) / 4;
    const Words<2> &background = reinterpret_cast<const Words<2> &>(job.tilt.background);
#pragma unroll 4
    for (uint32_t index = threadIdx.x; index < job.box_rows * job.box_quads.divisor; index += THREADS) {
        Quotient at = job.box_quads.divide(index);
        int32_t x = int32_t(left) + QUAD * at.rest, y = int32_t(top) + at.whole;
        bool in_rows = uint32_t(y) < uint32_t(job.in_height);
        int64_t first = int64_t(in_rows ? y : 0) * job.in_width + min(max(x, -QUAD), job.in_width);
        auto quad = permute_bytes<QUAD * EACH>(load_unaligned<PIXEL>(job.in + first * PIXEL), [](int i) {
            return i / (4 * EACH) * PIXEL + min(i % (4 * EACH), PIXEL - 1);
        });
        if (!in_rows || x < 0 || x + QUAD > job.in_width) {
#pragma unroll
            for (int w = 0; w < QUAD * EACH; w++)
                if (!in_rows || uint32_t(x + w / EACH) >= uint32_t(job.in_width))
                    quad.at[w] = background.at[w % EACH];
        }
#pragma unroll
        for (int p = 0; p < EACH; p++)
            reinterpret_cast<uint4 *>(box + at.whole * job.box_pitch + QUAD * at.rest)[p] = quad.pack(p);
    }
}

// blend_patch() for 8-bit samples, two taps to an instruction. It gives up on a patch that has alpha to weigh.
template <int CHANNELS>
__device__ bool blend_bytes(const Tilting &job, const Words<1> *corner, uint2 across, uint2 down,
                            Samples &result) {
    int32_t sums[CHANNELS] = {};
    uint32_t translucent = 0;
#pragma unroll
    for (int y = 0; y < PATCH_SIDE; y++) {
        int32_t row[MAX_CHANNELS] = {};
#pragma unroll
        for (int x = 0; x < PATCH_SIDE; x += 2) {
            uint32_t a = corner[y * job.box_pitch + x].at[0], b = corner[y * job.box_pitch + x + 1].at[0];
            uint32_t pairs[2] = {__byte_perm(a, b, 0x5140), __byte_perm(a, b, 0x7362)};
#pragma unroll
            for (int half = 0; half < 2; half++) {
                row[2 * half] = dot2<0>(x ? across.y : across.x, pairs[half], row[2 * half]);
                row[2 * half + 1] = dot2<1>(x ? across.y : across.x, pairs[half], row[2 * half + 1]);
            }
            translucent |= pairs[(CHANNELS - 1) / 2] ^ job.layout.maxval * 0x01010000;
        }
        int32_t weight = int16_t((y < 2 ? down.x : down.y) >> y % 2 * 16);
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            sums[c] = (y ? sums[c] : 1 << (WEIGHT_BITS - 1)) + weight * row[c];
    }
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        result.at[c] = min(max(sums[c] >> WEIGHT_BITS, 0), int32_t(job.layout.maxval));
    return CHANNELS % 2 == 1 || !job.alpha || translucent >> 16 == 0;
}

template <class T, int CHANNELS, class Slot>
__device__ Samples blend(const Tilting &job, const Slot *corner, uint2 across, uint2 down) {
    if constexpr (Samples result; sizeof(T) == 1)
        if (blend_bytes<CHANNELS>(job, corner, across, down, result)) return result;
    auto unpacked = [](uint2 both) {
        return CubicWeights{{int16_t(both.x), int16_t(both.x >> 16), int16_t(both.y), int16_t(both.y >> 16)}};
    };
    Patch patch = {reinterpret_cast<const uint8_t *>(corner), job.box_pitch * int(sizeof(Slot)), sizeof(Slot)};
    return blend_patch(patch, unpacked(across), unpacked(down), job.alpha,
                       fixed_layout(job.layout, CHANNELS, sizeof(T) == 2));
}

template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) tilt(Tilting job) {
    constexpr int PIXEL = CHANNELS * sizeof(T), WIDTH = TILE_WIDTH<PIXEL>;
    __shared__ uint32_t tile[TILE_HEIGHT][WIDTH * PIXEL / 4 + 1];
    __shared__ uint2 weights[PHASES];
    auto *box = dynamic_shared<PixelWords<PIXEL>>();
    Quotient at = job.tiles_across.divide(blockIdx.x);
    int left = at.rest * WIDTH, top = at.whole * TILE_HEIGHT, lane = threadIdx.x % WARP,
        warp = threadIdx.x / WARP;
    Offset first = patch_place(&job.tilt, left, job.top + top);
    int64_t box_left = (first.x + job.to_box.x) >> PLACE_BITS, box_top = (first.y + job.to_box.y) >> PLACE_BITS;

    if (box_left >= job.in_width || box_left + QUAD * job.box_quads.divisor <= 0 || box_top >= job.in_height ||
        box_top + job.box_rows <= 0) {
        // One row of background serves the whole tile.
        if (threadIdx.x < WIDTH)
            store_pixel(tile[0], threadIdx.x, CHANNELS, sizeof(T) == 2,
                        load_pixel(&job.tilt.background, 0, CHANNELS, sizeof(T) == 2));
        box = nullptr;
    } else {
        weights[threadIdx.x] = __ldg(job.weights + threadIdx.x);
        load_box<PIXEL>(job, box_left, box_top, box);
        __syncthreads();
        // A warp's pixels lie along the side of the tile that runs nearer to the input's rows, and so in many
        // banks.
        Offset start = {first.x - box_left * (1 << PLACE_BITS), first.y - box_top * (1 << PLACE_BITS)};
#pragma unroll
        for (int i = 0; i < WIDTH / WARPS; i++) {
            int other = warp + i * WARPS % WARP;
            int x = i * WARPS / WARP * WARP + (job.is_steep ? other : lane), y = job.is_steep ? lane : other;
            int32_t u = int32_t(start.x) + x * int32_t(job.tilt.across.x) + y * int32_t(job.tilt.down.x);
            int32_t v = int32_t(start.y) + x * int32_t(job.tilt.across.y) + y * int32_t(job.tilt.down.y);
            Samples pixel = blend<T, CHANNELS>(job, box + (v >> PLACE_BITS) * job.box_pitch + (u >> PLACE_BITS),
                                               weights[phase_of(u)], weights[phase_of(v)]);
            store_pixel(tile[y], x, CHANNELS, sizeof(T) == 2, pixel);
        }
    }
    __syncthreads();
    constexpr int TEAM = THREADS / TILE_HEIGHT;
    if (int y = threadIdx.x / TEAM; y < job.out_rows - top)
        store_row_part<TEAM>(job.out + (int64_t(top + y) * job.out_width + left) * PIXEL, tile[box ? y : 0], 0,
                             min(WIDTH, job.out_width - left) * PIXEL);
}

// How far the patches of a tile reach along one axis of the input, from the place of its first.
struct Reach {
    int64_t least, pixels;

    Reach(int64_t across, int64_t down, int width)
        : least(min64(across, 0) * (width - 1) + min64(down, 0) * (TILE_HEIGHT - 1)),
          pixels(((llabs(across) * (width - 1) + llabs(down) * (TILE_HEIGHT - 1)) >> PLACE_BITS) + 1 +
                 PATCH_SIDE) {}
};

static Status launch_tilt(const Band *band, Error *error) {
    const Shape &in = band->stage->in, &out = band->stage->out;
    const TiltParams &params = *static_cast<const TiltParams *>(band->stage->params);
    return with_layout<1, 2, 3, 4>(in, [&](auto sample, auto channels) {
        constexpr int PIXEL = channels * sizeof(sample), WIDTH = TILE_WIDTH<PIXEL>;
        Reach across(params.across.x, params.down.x, WIDTH), down(params.across.y, params.down.y, WIDTH);
        int64_t tiles_across = ceil_div(out.width, WIDTH), rows = row_count(band->out_rows);
        Tilting job = {params,
                       band->in,
                       band->out,
                       static_cast<const uint2 *>(band->table),
                       int32_t(in.width),
                       int32_t(in.height),
                       int32_t(out.width),
                       int32_t(rows),
                       int32_t(band->out_rows.first),
                       Divider(tiles_across),
                       {across.least, down.least},
                       Divider(ceil_div(across.pixels, QUAD)),
                       int32_t(down.pixels),
                       int32_t(round_up(across.pixels, WARP)),
                       layout_of(&in),
                       has_alpha(&in),
                       llabs(params.down.x) > llabs(params.across.x)};
        Grid grid = {tiles_across * ceil_div(rows, TILE_HEIGHT), THREADS,
                     job.box_rows * job.box_pitch * int64_t(sizeof(PixelWords<PIXEL>))};
        return launch(tilt<decltype(sample), channels>, grid, stream_of(band), error, job);
    });
}

LAUNCHER(tilt_op, launch_tilt);

} // namespace tilt_kernels
