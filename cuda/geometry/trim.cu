// trim's survey: one read of each byte. Threads keep their own findings, and each warp hands in the largest.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/geometry/trim.h"
}

namespace trim_kernels {

constexpr int THREADS = 256, BLOCKS_A_MULTIPROCESSOR = 8;
// A thread takes this many pixels of a row at a time, which are whole ints.
constexpr int RUN = 4;

struct Survey {
    const uint8_t *in, *corners[SIDES];
    int32_t width, height, top;
    int64_t runs;
    Divider runs_a_row;
    Layout layout;
    bool alpha;
    float limit;
};

template <class T, int CHANNELS>
__global__ void __launch_bounds__(THREADS) survey_borders(Survey survey, int32_t *found) {
    constexpr int PIXEL = CHANNELS * sizeof(T);
    Layout layout = fixed_layout(survey.layout, CHANNELS, sizeof(T) == 2);
    Samples corners[SIDES];
#pragma unroll
    for (int side = 0; side < SIDES; side++)
        corners[side] = load_pixel(survey.corners[side], 0, CHANNELS, layout.wide);
    int32_t remaining[SIDES] = {};
    for (int64_t run = thread_index(); run < survey.runs; run += grid_threads()) {
        Quotient place = survey.runs_a_row.divide(uint64_t(run));
        int32_t y = survey.top + place.whole, left = place.rest * RUN;
        auto words = load_unaligned<PIXEL>(survey.in + (int64_t(y) * survey.width + left) * PIXEL);
#pragma unroll
        for (int i = 0; i < RUN; i++) {
            Samples pixel = {};
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                pixel.at[c] = words.template sample<T>(i * CHANNELS + c);
            int32_t x = left + i, kept[SIDES] = {survey.width - x, survey.height - y, x + 1, y + 1};
#pragma unroll
            for (int side = 0; side < SIDES; side++) {
                Samples corner = corners[side == SIDE_TOP ? SIDE_LEFT : side];
                if (x < survey.width && trim_distance(pixel, corner, survey.alpha, layout) > survey.limit)
                    remaining[side] = max(remaining[side], kept[side]);
            }
        }
    }
#pragma unroll
    for (int side = 0; side < SIDES; side++) {
        for (int distance = WARP / 2; distance > 0; distance /= 2)
            remaining[side] = max(remaining[side], __shfl_down_sync(ALL_LANES, remaining[side], distance));
        if (threadIdx.x % WARP == 0 && remaining[side] > 0) atomicMax(found + side, remaining[side]);
    }
}

static Status launch_survey(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    int64_t runs_a_row = ceil_div(in.width, RUN);
    Survey survey = {band->in,
                     {},
                     int32_t(in.width),
                     int32_t(in.height),
                     int32_t(band->out_rows.first),
                     runs_a_row * row_count(band->out_rows),
                     Divider(runs_a_row),
                     layout_of(&in),
                     has_alpha(&in),
                     static_cast<const TrimParams *>(band->stage->params)->limit};
    for (int side = 0; side < SIDES; side++)
        survey.corners[side] = corner_for(band, side);
    CUDA_TRY(cudaMemsetAsync(band->out, 0, sizeof(TrimFindings), stream_of(band)));
    Grid grid = {resident_blocks(ceil_div(survey.runs, THREADS), BLOCKS_A_MULTIPROCESSOR), THREADS};
    return with_layout<1, 2, 3, 4>(in, [&](auto sample, auto channels) {
        return launch(survey_borders<decltype(sample), channels>, grid, stream_of(band), error, survey,
                      reinterpret_cast<int32_t *>(band->out));
    });
}

LAUNCHER(trim_survey_op, launch_survey);

} // namespace trim_kernels
