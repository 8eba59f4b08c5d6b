// convolve. A kernel of up to 3x3 stays in registers. For a larger one, a block keeps its tile in shared memory
// as floats, and a thread makes a column of it, so that each value that it loads serves all of its rows.
#include "cuda/core/launcher.cuh"
#include "cuda/filter/three_by_three.cuh"

extern "C" {
#include "ops/filter/convolve.h"
#include "ops/filter/level.h"
}

namespace convolve_kernels {

constexpr int THREADS = 256, TILE_ROWS = 12;
constexpr int PITCH = THREADS + (MAX_KERNEL_SIDE - 1) * MAX_CHANNELS;

template <class T>
__device__ float add_tap(float sum, float weight, float sample) {
    return sizeof(T) == 1 ? fmaf(weight, sample, sum) : sum + weight * sample;
}

struct Scaling {
    float scale, shift;
    uint32_t maxval;

    __device__ float scaled(float sum) const {
        return sum * scale + shift;
    }
};

// A sample is not converted but taken for the bits of a float, which is 2^-149 of its value. The weights and
// the scale make up for that between them, by powers of two, which change no rounding.
template <class T>
struct SmallKernel {
    Scaling scaling;
    Window weights = {};

    SmallKernel(const Kernel &kernel, Scaling plain) : scaling(plain) {
        int power = 149;
        for (int i = 0; i < kernel.height * kernel.width; i++)
            if (float weight = kernel.weights[i / kernel.width][i % kernel.width]; weight != 0)
                power = min(power, 126 - ilogbf(weight));
        for (int y = 0; y < kernel.height; y++)
            for (int x = 0; x < kernel.width; x++)
                weights.at[y + 1 - kernel.height / 2][x + 1 - kernel.width / 2] =
                    ldexpf(kernel.weights[y][x], power);
        scaling.scale = ldexpf(scaling.scale, 149 - power);
    }

    __device__ static float input(uint32_t word, int index) {
        return sample_in_float<T>(word, index, 0, 0);
    }

    __device__ float operator()(const Window &window) const {
        float sum = weights.at[0][0] * window.at[0][0];
#pragma unroll
        for (int k = 1; k < 9; k++)
            sum = add_tap<T>(sum, weights.at[k % 3][k / 3], window.at[k % 3][k / 3]);
        return scaling.scaled(sum);
    }
};

template <class T>
__global__ void __launch_bounds__(THREADS)
    convolve_tiles(FilterBand band, Kernel kernel, Scaling scaling, bool alpha, Divider tiles_across) {
    auto *tile = dynamic_shared<float[PITCH]>();
    Quotient place = tiles_across.divide(blockIdx.x);
    int top = place.whole * TILE_ROWS, left = place.rest * THREADS, sample = left + threadIdx.x;
    for (int i = threadIdx.x; i < THREADS + (kernel.width - 1) * band.channels; i += THREADS) {
        int channel = (left + i) % band.channels;
        int source = min(max(left + i - kernel.width / 2 * band.channels, channel),
                         band.samples - band.channels + channel);
#pragma unroll 4
        for (int y = 0; y < TILE_ROWS + kernel.height - 1; y++)
            tile[y][i] =
                __ldg(reinterpret_cast<const T *>(row_under(band, top + y - kernel.height / 2)) + source);
    }
    __syncthreads();
    if (sample >= band.samples) return;

    float sums[TILE_ROWS] = {};
    for (int x = 0, column = threadIdx.x; x < kernel.width; x++, column += band.channels) {
        float values[TILE_ROWS + MAX_KERNEL_SIDE - 1];
#pragma unroll
        for (int i = 0; i < TILE_ROWS - 1; i++)
            values[i] = tile[i][column];
#pragma unroll
        for (int y = 0; y < MAX_KERNEL_SIDE; y++) {
            if (y == kernel.height) break;
            values[y + TILE_ROWS - 1] = tile[y + TILE_ROWS - 1][column];
#pragma unroll
            for (int i = 0; i < TILE_ROWS; i++)
                sums[i] = add_tap<T>(sums[i], kernel.weights[y][x], values[y + i]);
        }
    }
    bool is_alpha = alpha && sample % band.channels == band.channels - 1;
#pragma unroll
    for (int i = 0; i < TILE_ROWS; i++)
        if (top + i < band.out_rows)
            reinterpret_cast<T *>(band.out + int64_t(top + i) * band.stride)[sample] =
                is_alpha ? reinterpret_cast<const T *>(row_under(band, top + i))[sample]
                         : T(clipped_level(scaling.scaled(sums[i]), scaling.maxval));
}

static Status launch_convolve(const Band *band, Error *error) {
    const auto *params = static_cast<const ConvolveParams *>(band->stage->params);
    const Kernel &kernel = params->kernel;
    const Shape &shape = band->stage->in;
    Scaling scaling = {params->scale, params->shift, shape.maxval};
    return with_sample(shape, [&](auto sample) {
        using T = decltype(sample);
        if (kernel.width <= 3 && kernel.height <= 3)
            return launch_three_by_three<T>(band, SmallKernel<T>(kernel, scaling), error);
        FilterBand rows = filter_band(band);
        int64_t across = ceil_div(rows.samples, THREADS);
        Grid grid = {across * ceil_div(rows.out_rows, TILE_ROWS), THREADS,
                     (TILE_ROWS + kernel.height - 1) * PITCH * int64_t(sizeof(float))};
        return launch(convolve_tiles<T>, grid, stream_of(band), error, rows, kernel, scaling, has_alpha(&shape),
                      Divider(across));
    });
}

LAUNCHER(convolve_op, launch_convolve);

} // namespace convolve_kernels
