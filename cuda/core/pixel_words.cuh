// One pixel, loaded into the low bytes of as many ints as it needs.
#pragma once

#include "cuda/core/pack.cuh"

template <int PIXEL>
using PixelWords = Words<(PIXEL + 3) / 4>;

// `from` is a pixel of an image that starts aligned. Bytes above a pixel of 3 or 6 are those of the next.
template <int PIXEL>
__device__ PixelWords<PIXEL> load_pixel_words(const uint8_t *from) {
    if constexpr (PIXEL == 1)
        return {__ldg(from)};
    else if constexpr (PIXEL == 2)
        return {__ldg(reinterpret_cast<const uint16_t *>(from))};
    else if constexpr (PIXEL == 4)
        return {__ldg(reinterpret_cast<const uint32_t *>(from))};
    else if constexpr (PIXEL == 8) {
        uint2 both = __ldg(reinterpret_cast<const uint2 *>(from));
        return {both.x, both.y};
    } else
        return load_unaligned<(PIXEL + 3) / 4>(from);
}
