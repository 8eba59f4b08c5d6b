// sobel: one read and one write of each byte.
#include "cuda/core/launcher.cuh"
#include "cuda/filter/three_by_three.cuh"

extern "C" {
#include "ops/filter/sobel.h"
}

// One instruction, and right to within a bit.
__device__ static float quick_root(float square) {
#ifdef __CUDA_ARCH__
    asm("sqrt.approx.ftz.f32 %0, %0;" : "+f"(square));
    return square;
#else
    return sqrtf(square);
#endif
}

struct WideSobel {
    __device__ static float input(uint32_t word, int index) {
        return sample_in_float<uint16_t>(word, index, 0x4b000000, 0) - 8388608.F;
    }

    __device__ float operator()(const Window &window) const {
        auto column = [&](int x) { return SobelColumn{window.at[0][x], window.at[1][x], window.at[2][x]}; };
        return .25F * sqrtf(sobel_square(column(0), column(1), column(2)));
    }
};

// With 8 bits nothing is rounded, so any order gives sobel_square(). Neighbours share the columns' sums.
struct ByteSobel {
    // A quarter of the sample, plus 8192, which the differences take away again.
    __device__ static float input(uint32_t word, int index) {
        return sample_in_float<uint8_t>(word, index, 0x46000000, 1);
    }

    __device__ float operator()(const Window &window) const {
        const auto &at = window.at;
        auto smooth = [&](int x) { return fmaf(2, at[1][x], at[0][x] + at[2][x]); };
        auto slope = [&](int x) { return at[2][x] - at[0][x]; };
        float across = smooth(2) - smooth(0), down = fmaf(2, slope(1), slope(0) + slope(2));
        return quick_root(fmaf(down, down, fmaf(across, across, .5F / 16)));
    }
};

static Status launch_sobel(const Band *band, Error *error) {
    return band->stage->in.type == SAMPLE_U8 ? launch_three_by_three<uint8_t>(band, ByteSobel(), error)
                                             : launch_three_by_three<uint16_t>(band, WideSobel(), error);
}

LAUNCHER(sobel_op, launch_sobel);
