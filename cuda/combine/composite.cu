// composite: one read of each image and one write of the result. Pixels beside the overlay are only copied or
// cleared.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/combine/composite.h"
}

// Loads the overlay's pixels for the group that starts at `place`, with transparent ones where it has none.
// Returns a bit for each pixel that it has.
template <class T, int FRONT>
__device__ uint32_t load_front(const Overlap &overlap, Quotient place, uint32_t row_pixels,
                               Words<4 * FRONT> &front) {
    constexpr int PIXEL = FRONT * sizeof(T), COUNT = GROUP_PIXELS<T>;
    // Places above or left of the overlay wrap round to large numbers.
    uint32_t x = place.rest - overlap.left, y = place.whole - overlap.top;
    if (y < overlap.height && x < overlap.width && x + COUNT <= overlap.width) {
        front = load_shifted_packs<FRONT>(overlap_row(&overlap, y) + int64_t(x) * PIXEL);
        return (1U << COUNT) - 1;
    }
    bool misses = y >= overlap.height || (x >= overlap.width && x <= -uint32_t(COUNT));
    if (misses && place.rest + COUNT <= row_pixels) return 0;
    front = {};
    uint32_t covered = 0;
#pragma unroll
    for (int i = 0; i < COUNT; i++, x++) {
        if (x + overlap.left == row_pixels) x = -overlap.left, y++;
        if (y >= overlap.height || x >= overlap.width) continue;
        covered |= 1U << i;
        const uint8_t *pixel = overlap_row(&overlap, y) + int64_t(x) * PIXEL;
        if constexpr (PIXEL == 2)
            front.at[i / 2] |= uint32_t(*reinterpret_cast<const uint16_t *>(pixel)) << 16 * (i % 2);
#pragma unroll
        for (int w = 0; w < PIXEL / 4; w++)
            front.at[i * PIXEL / 4 + w] = reinterpret_cast<const uint32_t *>(pixel)[w];
    }
    return covered;
}

template <class T, int CHANNELS, Mixing MIXING>
__global__ void __launch_bounds__(MAP_THREADS)
    lay_pixels(CompositeParams params, Layout layout, Overlap overlap, Divider width, const uint4 *in,
               uint4 *out, Groups groups) {
    constexpr int FRONT = CHANNELS >= 3 ? 4 : 2;
    int64_t group = groups.loaded(thread_index());
    auto back = load_packs<CHANNELS>(in + group * CHANNELS);
    Words<4 * FRONT> front;
    uint32_t covered =
        load_front<T, FRONT>(overlap, width.divide(uint64_t(group) * GROUP_PIXELS<T>), width.divisor, front);
    if (covered)
        back = make_group<T, CHANNELS>([&](int i) {
            Samples bottom = pixel_of<T>(back, i);
            // The other two ways leave a pixel as it is under a transparent one.
            if (MIXING == MIXING_BY_PARTS && !(covered >> i & 1))
                return params.clears_outside ? Samples{} : bottom;
            return mix_pixels(MIXING, pixel_of<T>(front, i), bottom, &params,
                              fixed_layout(layout, CHANNELS, sizeof(T) == 2));
        });
    else if (MIXING == MIXING_BY_PARTS && params.clears_outside)
        back = {};
    store_group(out, thread_index(), groups.out_packs, back);
}

static Status launch_composite(const Band *band, Error *error) {
    const Shape &out = band->stage->out;
    const auto *params = static_cast<const CompositeParams *>(band->stage->params);
    Groups groups(band);
    return with_layout<1, 2, 3, 4>(out, [&](auto sample, auto channels) {
        using T = decltype(sample);
        auto kernel = params->mixing == MIXING_PLAIN      ? lay_pixels<T, channels, MIXING_PLAIN>
                      : params->mixing == MIXING_WEIGHTED ? lay_pixels<T, channels, MIXING_WEIGHTED>
                                                          : lay_pixels<T, channels, MIXING_BY_PARTS>;
        return launch(kernel, groups.grid(), stream_of(band), error, *params, layout_of(&out), overlap_of(band),
                      Divider(out.width), reinterpret_cast<const uint4 *>(band->in),
                      reinterpret_cast<uint4 *>(band->out), groups);
    });
}

LAUNCHER(composite_op, launch_composite);
