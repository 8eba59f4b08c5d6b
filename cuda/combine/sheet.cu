// sheet: one read of each image and one write of the result, in aligned packs wherever rows and images begin.
#include "cuda/core/divider.cuh"
#include "cuda/core/launcher.cuh"
#include "cuda/core/pack.cuh"

extern "C" {
#include "ops/combine/sheet.h"
}

constexpr int THREADS = 256, PACKS_A_THREAD = 4, WARP_PACKS = WARP * PACKS_A_THREAD;

struct Sheet {
    SheetParams params;
    const void *table;
    const uint8_t *operand;
    Divider row_size;
    uint32_t first_row, pixel_size;
    Words<6> background; // its pixel, repeated

    __device__ Stretch stretch(Quotient place) const {
        return stretch_at(&params, table, operand, int32_t(first_row + place.whole), int32_t(place.rest));
    }

    // The background's 16 bytes from byte `offset` of a row on.
    __device__ uint4 background_pack(uint32_t offset) const {
        return pack_at(background, offset % pixel_size);
    }
};

// Makes a pack that may hold several stretches. Each in turn overwrites the pack from its first byte on.
static __device__ uint4 mixed_pack(const Sheet &sheet, int64_t index) {
    Quotient place = sheet.row_size.divide(uint64_t(index) * PACK_BYTES);
    uint4 background = sheet.background_pack(place.rest);
    Words<4> plain = {{background.x, background.y, background.z, background.w}}, pack = plain;
    for (int filled = 0; filled < PACK_BYTES;) {
        Stretch stretch = sheet.stretch(place);
        Words<4> next = stretch.pixels ? load_unaligned<4>(stretch.pixels - filled) : plain;
#pragma unroll
        for (int w = 0; w < 4; w++) {
            uint32_t kept = __funnelshift_lc(~0U, 0, 8 * max(filled - 4 * w, 0));
            pack.at[w] = (pack.at[w] & kept) | (next.at[w] & ~kept);
        }
        filled += stretch.size;
        place.rest += stretch.size;
        if (place.rest == sheet.row_size.divisor) place = {place.whole + 1, 0};
    }
    return pack.pack();
}

// A warp looks up where its packs start. Most often they all lie in one stretch, and it only has to copy.
static __global__ void __launch_bounds__(THREADS) fill_sheet(Sheet sheet, uint4 *out, int64_t packs) {
    int lane = threadIdx.x % WARP;
    int64_t first = thread_index() / WARP * WARP_PACKS;
    if (first >= packs) return;
    Quotient place = sheet.row_size.divide(uint64_t(first) * PACK_BYTES);
    Stretch stretch = sheet.stretch(place);
    if (stretch.size < WARP_PACKS * PACK_BYTES) {
        for (int64_t index = first + lane; index < min64(first + WARP_PACKS, packs); index += WARP)
            out[index] = mixed_pack(sheet, index);
        return;
    }
    uint4 values[PACKS_A_THREAD];
    if (stretch.pixels) {
#pragma unroll
        for (int i = 0; i < PACKS_A_THREAD; i++)
            values[i] = load_unaligned<4>(stretch.pixels + (i * WARP + lane) * PACK_BYTES).pack();
    } else {
#pragma unroll
        for (int i = 0; i < PACKS_A_THREAD; i++)
            values[i] = sheet.background_pack(place.rest + (i * WARP + lane) * PACK_BYTES);
    }
#pragma unroll
    for (int i = 0; i < PACKS_A_THREAD; i++)
        out[first + i * WARP + lane] = values[i];
}

static Status launch_sheet(const Band *band, Error *error) {
    const Shape &out = band->stage->out;
    int pixel = pixel_bytes(&out);
    Sheet sheet = {*static_cast<const SheetParams *>(band->stage->params),
                   band->table,
                   band->operand,
                   Divider(row_bytes(&out)),
                   uint32_t(band->out_rows.first),
                   uint32_t(pixel)};
    fill_pixels(reinterpret_cast<uint8_t *>(&sheet.background), int(sizeof sheet.background) / pixel,
                &sheet.params.background, pixel);
    int64_t packs = ceil_div(rows_bytes(&out, band->out_rows), PACK_BYTES);
    return launch(fill_sheet, {ceil_div(packs, THREADS * PACKS_A_THREAD), THREADS}, stream_of(band), error,
                  sheet, reinterpret_cast<uint4 *>(band->out), packs);
}

LAUNCHER(sheet_op, launch_sheet);
