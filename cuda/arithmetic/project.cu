// project: a thread takes one pack of every plane. min, max and mean read it once. The median is found bit by
// bit, as the greatest rank with at most half of the planes below it, and reads the pack again for each bit.
#include "cuda/core/launcher.cuh"
#include "cuda/core/sample_group.cuh"

extern "C" {
#include "ops/arithmetic/project.h"
}

constexpr int THREADS = 256, PLANES_A_STEP = 4;

struct Stack {
    const uint8_t *pixels;
    const Plane *planes;
    int count;
    int64_t first, groups; // the band's first sample in a plane, and its length
    uint8_t *out;
};

template <int TYPE>
struct Column {
    static constexpr int SAMPLES = GROUP_SAMPLES<TYPE>;
    using Group = SampleGroup<TYPE, SAMPLES>;

    __device__ static Group load(const Stack &stack, int plane) {
        return Group::load_anywhere(stack.pixels + stack.planes[plane].offset + stack.first * Group::SIZE,
                                    thread_index());
    }

    // Calls visit(i, rank) for sample i of this thread's pack in each plane.
    template <class Visit>
    __device__ static void for_each_rank(const Stack &stack, uint32_t flip, Visit visit) {
        for (int first = 0; first < stack.count; first += PLANES_A_STEP) {
            Group groups[PLANES_A_STEP];
#pragma unroll
            for (int p = 0; p < PLANES_A_STEP; p++)
                groups[p] = load(stack, min(first + p, stack.count - 1));
#pragma unroll
            for (int p = 0; p < PLANES_A_STEP; p++) {
                if (first + p >= stack.count) break;
#pragma unroll
                for (int i = 0; i < SAMPLES; i++)
                    visit(i, rank_of(groups[p].bits(i), flip, SampleType(TYPE)));
            }
        }
    }

    __device__ static void store(const Stack &stack, const uint32_t *ranks, uint32_t flip) {
        Group::make([&](int i) {
            return sample_of_rank(ranks[i], flip, SampleType(TYPE));
        }).store(stack.out, thread_index());
    }
};

template <int TYPE, bool LEAST>
__global__ void __launch_bounds__(THREADS) take_extremes(Stack stack) {
    if (thread_index() >= stack.groups) return;
    constexpr uint32_t FLIP = LEAST ? UINT32_MAX : 0;
    uint32_t best[Column<TYPE>::SAMPLES] = {};
    Column<TYPE>::for_each_rank(stack, FLIP, [&](int i, uint32_t rank) { best[i] = max(best[i], rank); });
    Column<TYPE>::store(stack, best, FLIP);
}

template <int TYPE>
__global__ void __launch_bounds__(THREADS) take_medians(Stack stack) {
    if (thread_index() >= stack.groups) return;
    constexpr int SAMPLES = Column<TYPE>::SAMPLES;
    uint32_t found[SAMPLES] = {};
    for (uint32_t bit = 1U << (8 * Column<TYPE>::Group::SIZE - 1); bit != 0; bit >>= 1) {
        int below[SAMPLES] = {};
        Column<TYPE>::for_each_rank(stack, 0, [&](int i, uint32_t rank) {
            below[i] += rank < (found[i] | bit);
            if (TYPE == SAMPLE_F32 && rank == NAN_RANK) found[i] = NAN_RANK;
        });
#pragma unroll
        for (int i = 0; i < SAMPLES; i++)
            found[i] |= below[i] <= stack.count / 2 ? bit : 0;
    }
    Column<TYPE>::store(stack, found, 0);
}

template <int TYPE>
__global__ void __launch_bounds__(THREADS) take_means(Stack stack, double divisor, Limits limits) {
    if (thread_index() >= stack.groups) return;
    constexpr int SAMPLES = Column<TYPE>::SAMPLES;
    double sums[SAMPLES] = {};
    for (int plane = 0; plane < stack.count; plane++) {
        if (stack.planes[plane].is_sums) {
            const double *earlier = reinterpret_cast<const double *>(stack.pixels + stack.planes[plane].offset);
#pragma unroll
            for (int i = 0; i < SAMPLES; i++)
                sums[i] += earlier[stack.first + thread_index() * SAMPLES + i];
            continue;
        }
        auto group = Column<TYPE>::load(stack, plane);
#pragma unroll
        for (int i = 0; i < SAMPLES; i++)
            sums[i] += group.real(i);
    }
    Column<TYPE>::Group::make([&](int i) {
        return nearest_sample(sums[i] / divisor, limits, SampleType(TYPE));
    }).store(stack.out, thread_index());
}

static Status launch_project(const Band *band, Error *error) {
    const auto *params = static_cast<const ProjectParams *>(band->stage->params);
    const Shape &out = band->stage->out;
    Stack stack = {band->operand,
                   static_cast<const Plane *>(band->table),
                   int(params->planes),
                   band->out_rows.first * row_samples(&out),
                   ceil_div(rows_bytes(&out, band->out_rows), PACK_BYTES),
                   band->out};
    Grid grid = {ceil_div(stack.groups, THREADS), THREADS};
    return with_image_type(out.type, [&](auto type) {
        constexpr int TYPE = decltype(type)::value;
        if (params->projection == PROJECT_MEAN)
            return launch(take_means<TYPE>, grid, stream_of(band), error, stack, params->divisor,
                          limits_of(&out));
        return launch(params->projection == PROJECT_MEDIAN ? take_medians<TYPE>
                      : params->projection == PROJECT_MIN  ? take_extremes<TYPE, true>
                                                           : take_extremes<TYPE, false>,
                      grid, stream_of(band), error, stack);
    });
}

LAUNCHER(project_op, launch_project);
