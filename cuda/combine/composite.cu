// composite: the image is copied at full speed, and then only the pixels under the overlay are blended.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/combine/composite.h"
}

constexpr int THREADS = 256;

template <class T, int CHANNELS>
__global__ void lay_pixels(Overlap overlap, Divider width, uint32_t maxval) {
    constexpr int FRONT = CHANNELS >= 3 ? 4 : 2;
    struct alignas(FRONT * sizeof(T)) Front {
        T samples[FRONT];
    };
    if (thread_index() >= overlap.width * overlap.rows) return;
    Quotient place = width.divide(uint64_t(thread_index()));
    Front front =
        reinterpret_cast<const Front *>(overlap.front + place.whole * overlap.front_stride)[place.rest];
    T *back = reinterpret_cast<T *>(overlap.back + place.whole * overlap.back_stride) + place.rest * CHANNELS;
    if (sizeof(T) == 1 && maxval == 255)
        lay_over(front.samples, back, CHANNELS, 255, false);
    else
        lay_over(front.samples, back, CHANNELS, maxval, sizeof(T) == 2);
}

static Status launch_composite(const Band *band, Error *error) {
    const Shape &out = band->stage->out;
    CUDA_TRY(cudaMemcpyAsync(band->out, band->in, rows_bytes(&out, band->out_rows), cudaMemcpyDefault,
                             stream_of(band)));
    Overlap overlap = overlap_of(band);
    if (overlap.rows == 0) return STATUS_OK;
    return with_layout<1, 2, 3, 4>(out, [&](auto sample, auto channels) {
        return launch(lay_pixels<decltype(sample), channels>,
                      {ceil_div(overlap.width * overlap.rows, THREADS), THREADS}, stream_of(band), error,
                      overlap, Divider(overlap.width), out.maxval);
    });
}

LAUNCHER(composite_op, launch_composite);
