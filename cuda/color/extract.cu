#include "cuda/core/launcher.cuh"
#include "cuda/core/map_pixels.cuh"

extern "C" {
#include "ops/color/extract.h"
}

constexpr int WIDE_THREADS = 256;

static __global__ void extract_wide(WideExtraction job, int64_t pixels) {
    if (thread_index() < pixels) extract_wide_pixel(job, thread_index());
}

static Status launch_extract(const Band *band, Error *error) {
    if (!is_picture(&band->stage->in))
        return launch(extract_wide, {ceil_div(band_out_pixels(band), WIDE_THREADS), WIDE_THREADS},
                      stream_of(band), error, wide_extraction_of(band), band_out_pixels(band));
    return with_layout<2, 3, 4>(band->stage->in, [&](auto sample, auto channels) {
        using T = decltype(sample);
        if (band->stage->out.channels == 3)
            return launch_map_pixels<T, 4, 3, ExtractParams, extract_pixel>(band, error);
        return launch_map_pixels<T, channels, 1, ExtractParams, extract_pixel>(band, error);
    });
}

LAUNCHER(extract_op, launch_extract);
