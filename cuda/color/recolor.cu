// profile: one read and one write of each pixel. At 8 bits the curves lie in shared memory, so blocks stay and
// loop; the wider curves and the grid are read through the cache.
#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/icc/recolor.h"
}

constexpr int BLOCKS_A_MULTIPROCESSOR = 4;

template <class T, int CHANNELS, bool GRID>
__global__ void __launch_bounds__(MAP_THREADS, BLOCKS_A_MULTIPROCESSOR)
    recolor_pixels(ColorTransform transform, const uint8_t *__restrict__ tables, const uint4 *in, uint4 *out,
                   Groups groups) {
    constexpr bool WIDE = sizeof(T) == 2;
    const uint8_t *curves = tables;
    if constexpr (!WIDE) {
        for (int i = threadIdx.x; i < curve_bytes(&transform) / PACK_BYTES; i += MAP_THREADS)
            dynamic_shared<uint4>()[i] = reinterpret_cast<const uint4 *>(tables)[i];
        __syncthreads();
        curves = dynamic_shared<uint8_t>();
    }
    for (int64_t group = thread_index(); group - threadIdx.x < groups.count; group += grid_threads()) {
        auto source = load_packs<CHANNELS>(in + groups.loaded(group) * CHANNELS);
        store_group<T, CHANNELS>(out, group, groups.out_packs, [&](int i) {
            Samples pixel = pixel_of<T>(source, i);
            Triple values;
            // Past the band's end lie samples that the wide curves may not have.
            for (int c = 0; c < 3; c++)
                values.at[c] =
                    decode_sample(WIDE ? min(pixel.at[c], uint32_t(transform.values - 1)) : pixel.at[c], c,
                                  &transform, curves, WIDE);
            values = GRID ? mix_by_grid(values, &transform, tables) : mix_by_matrix(values, &transform);
            for (int c = 0; c < 3; c++)
                pixel.at[c] = encode_sample(place_on_curve(values.at[c], WIDE), c, curves, WIDE);
            return pixel;
        });
    }
}

static Status launch_recolor(const Band *band, Error *error) {
    const ColorTransform &transform = static_cast<const RecolorParams *>(band->stage->params)->transform;
    Groups groups(band);
    Grid grid = groups.grid();
    if (band->stage->in.type == SAMPLE_U8)
        grid = {resident_blocks(grid.blocks, BLOCKS_A_MULTIPROCESSOR), MAP_THREADS, curve_bytes(&transform)};
    return with_layout<3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        return launch(transform.grid_at ? recolor_pixels<T, channels, true>
                                        : recolor_pixels<T, channels, false>,
                      grid, stream_of(band), error, transform, static_cast<const uint8_t *>(band->table),
                      reinterpret_cast<const uint4 *>(band->in), reinterpret_cast<uint4 *>(band->out), groups);
    });
}

LAUNCHER(recolor_op, launch_recolor);
