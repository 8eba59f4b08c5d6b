// A band as a filter's kernel sees it: input and output have one width, and the input has more rows.
#pragma once

#include "cuda/core/launch.cuh"

struct FilterBand {
    const uint8_t *in;
    uint8_t *out;
    int32_t stride, samples, channels; // of a row
    int32_t in_rows, out_rows, top;    // `top` is the input row that lies under the first output row
};

inline FilterBand filter_band(const Band *band) {
    const Shape &shape = band->stage->in;
    return {band->in,
            band->out,
            int32_t(row_bytes(&shape)),
            int32_t(row_samples(&shape)),
            shape.channels,
            int32_t(row_count(band->in_rows)),
            int32_t(row_count(band->out_rows)),
            int32_t(band->out_rows.first - band->in_rows.first)};
}
