// mandel: the same counts as the plain loop, from two exact shortcuts.
//
// An orbit that returns to exactly a point it has visited never escapes, so it stops there. That leaves a few
// long orbits scattered over the picture, each holding up a warp. So the work goes in rounds of doubling
// length, and each round packs its survivors into full warps for the next.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/source/fractal/shade.h"
#include "ops/source/mandel.h"
}

namespace mandel_kernels {

constexpr int THREADS = 128;
constexpr int32_t FIRST_ROUND_STEPS = 64;
constexpr int32_t LONG_ROUND_STEPS = 2048;
constexpr int MAX_ROUNDS = 32;

struct alignas(16) Orbit {
    Complex z;
    uint64_t pixel;
};

struct Queue {
    Orbit *orbits;
    unsigned long long *length;
};

struct Canvas {
    MandelView view;
    Divider width;
    int32_t first_row;
    int32_t *counts;

    __device__ Complex point(uint64_t pixel) const {
        Quotient place = width.divide(pixel);
        return mandel_point(&view, int32_t(place.rest), first_row + int32_t(place.whole));
    }
};

// Takes an orbit from `count` steps to `stop`, with one branch in each STRIDE steps. A stride in which it
// escapes is done again by the plain loop.
template <int STRIDE>
__device__ void advance(const Canvas &canvas, Complex c, Orbit orbit, int32_t count, int32_t stop,
                        Queue survivors) {
    const Complex seen = orbit.z;
    const int32_t limit = canvas.view.limit;
    while (stop - count >= STRIDE) {
        Complex z = orbit.z;
        bool escaped = false;
#pragma unroll
        for (int i = 0; i < STRIDE; i++) {
            escaped |= mandel_escaped(z);
            z = mandel_step(z, c);
        }
        if (escaped) break;
        orbit.z = z;
        count = z.re == seen.re && z.im == seen.im ? limit : count + STRIDE;
    }
    if (count == stop && stop < limit)
        survivors.orbits[atomicAdd(survivors.length, 1ull)] = orbit;
    else
        canvas.counts[orbit.pixel] = mandel_count_from(c, orbit.z, count, limit);
}

static __global__ void first_round(Canvas canvas, int64_t pixels, int32_t stop, Queue survivors) {
    int64_t pixel = thread_index();
    if (pixel >= pixels) return;
    Complex c = canvas.point(pixel);
    advance<8>(canvas, c, Orbit{c, uint64_t(pixel)}, 0, stop, survivors);
}

template <int STRIDE>
__global__ void later_round(Canvas canvas, Queue waiting, int32_t count, int32_t stop, Queue survivors) {
    for (int64_t i = thread_index(), length = int64_t(*waiting.length); i < length; i += grid_threads()) {
        Orbit orbit = waiting.orbits[i];
        advance<STRIDE>(canvas, canvas.point(orbit.pixel), orbit, count, stop, survivors);
    }
}

// A pack of the picture touches six pixels.
static __global__ void shade(const int32_t *counts, int32_t limit, uint4 *out, int64_t packs) {
    int64_t index = thread_index();
    if (index >= packs) return;
    uint32_t shades[7] = {};
#pragma unroll
    for (int i = 0; i < 6; i++)
        shades[i] = mandel_shade(min(uint32_t(counts[index * PACK_BYTES / 3 + i]), uint32_t(limit)), limit);
    out[index] = pack_at(make_words<uint8_t, 5>([&](int i) { return shades[i / 3]; }), uint32_t(index % 3));
}

static Status count_steps(const Band *band, const Canvas &canvas, uint8_t *scratch, Error *error) {
    int64_t pixels = band_out_pixels(band), blocks = ceil_div(pixels, THREADS);
    auto *lengths = reinterpret_cast<unsigned long long *>(scratch);
    auto *orbits = reinterpret_cast<Orbit *>(lengths + MAX_ROUNDS);
    auto queue = [&](int round) { return Queue{orbits + round % 2 * pixels, lengths + round}; };
    cudaStream_t stream = stream_of(band);
    CUDA_TRY(cudaMemsetAsync(lengths, 0, MAX_ROUNDS * sizeof *lengths, stream));

    int64_t limit = canvas.view.limit, count = min64(FIRST_ROUND_STEPS, limit);
    TRY(launch(first_round, {blocks, THREADS}, stream, error, canvas, pixels, count, queue(0)));
    for (int round = 1; count < limit; round++, count *= 2)
        TRY(launch(count < LONG_ROUND_STEPS ? later_round<16> : later_round<64>,
                   {resident_blocks(blocks, 16), THREADS}, stream, error, canvas, queue(round - 1), count,
                   min64(2 * count, limit), queue(round)));
    return STATUS_OK;
}

static Status launch_mandel(const Band *band, Error *error) {
    const auto *params = static_cast<const MandelParams *>(band->stage->params);
    const MandelView &view = params->view;
    int64_t pixels = band_out_pixels(band);
    int64_t queue_bytes = MAX_ROUNDS * int64_t(sizeof(uint64_t)) + 2 * pixels * int64_t(sizeof(Orbit));
    TRY(buffer_reserve(band->scratch, queue_bytes + pixels * int64_t(sizeof(int32_t)), error));
    bool wants_counts = band->stage->out.type == SAMPLE_I32;
    auto *counts = reinterpret_cast<int32_t *>(wants_counts ? band->out : band->scratch->data + queue_bytes);
    Canvas canvas = {view, Divider(band->stage->out.width), int32_t(band->out_rows.first), counts};
    TRY(params->method.index ? mandel_by_method(band, counts, error)
                             : count_steps(band, canvas, band->scratch->data, error));
    if (wants_counts) return STATUS_OK;
    int64_t packs = ceil_div(3 * pixels, PACK_BYTES);
    return launch(shade, {ceil_div(packs, THREADS), THREADS}, stream_of(band), error, counts, view.limit,
                  reinterpret_cast<uint4 *>(band->out), packs);
}

LAUNCHER(mandel_op, launch_mandel);

} // namespace mandel_kernels
