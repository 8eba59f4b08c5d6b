// sobel: one read and one write of each byte.
#include "cuda/core/launcher.cuh"
#include "cuda/filter/three_by_three.cuh"

extern "C" {
#include "ops/filter/level.h"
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

template <class T>
struct Sobel {
    float most; // four times the maxval

    __device__ uint32_t operator()(const Window &window) const {
        const auto &at = window.at;
        if constexpr (sizeof(T) == 2) {
            auto column = [&](int x) { return SobelColumn{at[0][x], at[1][x], at[2][x]}; };
            return nearest_integer(.25F * fminf(sqrtf(sobel_square(column(0), column(1), column(2))), most));
        }
        // This is sobel_square() too, since with 8 bits nothing is rounded. Neighbours share the columns' sums.
        auto smooth = [&](int x) { return fmaf(2, at[1][x], at[0][x] + at[2][x]); };
        auto slope = [&](int x) { return at[2][x] - at[0][x]; };
        float across = smooth(2) - smooth(0), down = fmaf(2, slope(1), slope(0) + slope(2));
        return nearest_integer(.25F * fminf(quick_root(fmaf(down, down, fmaf(across, across, .5F))), most));
    }
};

static Status launch_sobel(const Band *band, Error *error) {
    return with_sample(band->stage->in, [&](auto sample) {
        using T = decltype(sample);
        return launch_three_by_three<T>(band, Sobel<T>{4.F * float(band->stage->in.maxval)}, error);
    });
}

LAUNCHER(sobel_op, launch_sobel);
