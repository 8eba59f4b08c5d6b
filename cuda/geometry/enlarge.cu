// enlarge: each output byte is written once; the repeated reads come from the cache.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/methods/methods.cuh"

extern "C" {
#include "ops/geometry/enlarge.h"
}

// ACROSS is the horizontal factor, or 0 for one that is known only at run time.
template <int PIXEL, int ACROSS>
struct RepeatedPixels : GatherSource {
    InputRows rows;
    uint32_t rows_skipped; // repeats of the first input row that lie above the band
    Divider down, run;     // a run is the copies of one pixel

    __device__ const uint8_t *source_row(uint32_t row) const {
        return rows[down.divide(row + rows_skipped).whole];
    }

    __device__ uint4 pack(uint32_t row, uint32_t offset) const {
        if constexpr (ACROSS == 0) {
            Quotient place = run.divide(offset);
            const uint8_t *pixel = source_row(row) + place.whole * PIXEL;
            uint32_t left = run.divisor - place.rest, within = place.rest % PIXEL, bytes[PACK_BYTES];
#pragma unroll
            for (int i = 0; i < PACK_BYTES; i++) {
                bytes[i] = __ldg(pixel + within);
                within = within == PIXEL - 1 ? 0 : within + 1;
                if (--left == 0) pixel += PIXEL, left = run.divisor;
            }
            return make_words<uint8_t, 4>([&](int i) { return bytes[i]; }).pack();
        } else {
            constexpr int RUN = PIXEL * ACROSS, WORDS = (PACK_BYTES + MAX_PHASE<RUN> + 3) / 4;
            constexpr int PIXELS = (4 * WORDS + RUN - 1) / RUN;
            auto pixels = load_unaligned<(PIXELS * PIXEL + 3) / 4>(source_row(row) + offset / RUN * PIXEL);
            auto repeated = permute_bytes<WORDS>(pixels, [](int i) { return i / RUN * PIXEL + i % PIXEL; });
            return pack_at(repeated, MAX_PHASE<RUN> ? offset % RUN : 0);
        }
    }

    __device__ uint32_t byte(uint32_t row, uint32_t offset) const {
        return __ldg(source_row(row) + run.divide(offset).whole * PIXEL + offset % PIXEL);
    }
};

static Status launch_enlarge(const Band *band, Error *error) {
    if (static_cast<const EnlargeParams *>(band->stage->params)->method.index != MOVE_DEFAULT)
        return enlarge_by_method(band, error);
    Size factors = static_cast<const EnlargeParams *>(band->stage->params)->factors;
    InputRows rows = {band->in, int32_t(row_bytes(&band->stage->in))};
    uint32_t rows_skipped = uint32_t(band->out_rows.first % factors.height);
    return with_pixel_bytes(band->stage->in, [&](auto pixel) {
        return with_constant<2, 3, 4, 0>(factors.width, [&](auto across) {
            using Source = RepeatedPixels<decltype(pixel)::value, across>;
            return launch_gather(
                band, Source{{}, rows, rows_skipped, Divider(factors.height), Divider(factors.width * pixel)},
                error);
        });
    });
}

LAUNCHER(enlarge_op, launch_enlarge);
