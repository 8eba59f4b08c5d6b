// init: writes only. Every pixel size divides 48 bytes, so the image is three packs over and over.
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/source/init.h"
}

namespace init_kernels {

constexpr int THREADS = 384; // a multiple of three, so each thread always writes the same pack
constexpr int PACKS_A_THREAD = 4;

struct Pattern {
    uint4 packs[3];
};

static __global__ void fill(Pattern pattern, uint4 *out, int64_t packs) {
    uint32_t phase = threadIdx.x % 3;
    uint4 value = phase == 0 ? pattern.packs[0] : phase == 1 ? pattern.packs[1] : pattern.packs[2];
    int64_t first = int64_t(blockIdx.x) * THREADS * PACKS_A_THREAD + threadIdx.x;
#pragma unroll
    for (int i = 0; i < PACKS_A_THREAD; i++)
        if (first + i * THREADS < packs) out[first + i * THREADS] = value;
}

static Status launch_init(const Band *band, Error *error) {
    const auto *init = static_cast<const InitParams *>(band->stage->params);
    if (init->method.index != MOVE_DEFAULT) return init_by_method(band, error);
    int pixel = pixel_bytes(&band->stage->out);
    Pattern pattern;
    fill_pixels(reinterpret_cast<uint8_t *>(&pattern), int(sizeof pattern) / pixel, &init->pixel, pixel);
    int64_t packs = ceil_div(band_out_pixels(band) * pixel, PACK_BYTES);
    return launch(fill, {ceil_div(packs, THREADS * PACKS_A_THREAD), THREADS}, stream_of(band), error, pattern,
                  reinterpret_cast<uint4 *>(band->out), packs);
}

LAUNCHER(init_op, launch_init);

} // namespace init_kernels
