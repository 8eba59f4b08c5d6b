#include "ops/geometry/rotate/tilt_band.h"

#include <string.h>

#include "ops/geometry/rotate/tilt.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#endif

enum { TILE_WIDTH = 64 };

/* Output pixels side by side. */
typedef struct {
    Offset place; /* of the first one's patch */
    int64_t count;
    uint8_t *out;
} Run;

/* Makes a run of pixels whose patches all lie inside the image. */
typedef void (*InnerRun)(const Band *band, Run run);

static bool is_inside(const Shape *in, Offset place) {
    int64_t x = place.x >> PLACE_BITS, y = place.y >> PLACE_BITS;
    return x >= 0 && x + PATCH_SIDE <= in->width && y >= 0 && y + PATCH_SIDE <= in->height;
}

/* True if the patches at both places lie beyond the same edge, and so all between them do. */
static bool are_outside(const Shape *in, Offset a, Offset b) {
    return max64(a.x, b.x) >> PLACE_BITS <= -PATCH_SIDE || min64(a.x, b.x) >> PLACE_BITS >= in->width ||
           max64(a.y, b.y) >> PLACE_BITS <= -PATCH_SIDE || min64(a.y, b.y) >> PLACE_BITS >= in->height;
}

ALWAYS_INLINE void blend_run(const Band *band, Run run, Layout layout) {
    const CubicWeights *weights = band->table;
    const uint8_t *in = band->in;
    Offset step = ((const TiltParams *)band->stage->params)->across, place = run.place;
    Patch patch = {NULL, row_bytes(&band->stage->in), layout.channels << layout.wide};
    bool alpha = has_alpha(&band->stage->in);
    for (int64_t i = 0; i < run.count; i++, place.x += step.x, place.y += step.y) {
        patch.corner = in + (place.y >> PLACE_BITS) * patch.stride + (place.x >> PLACE_BITS) * patch.step;
        store_pixel(run.out, i, layout.channels, layout.wide,
                    blend_patch(patch, weights[phase_of(place.x)], weights[phase_of(place.y)], alpha, layout));
    }
}

static void inner_run_plain(const Band *band, Run run) {
    WITH_ANY_LAYOUT(&band->stage->in, blend_run, band, run);
}

/* A patch that crosses the image's edge is first gathered, with the background in it. */
static void blend_at_edge(const Band *band, Offset place, uint8_t *out) {
    const Shape *in = &band->stage->in;
    const CubicWeights *weights = band->table;
    Pixel pixels[PATCH_SIDE * PATCH_SIDE];
    for (int i = 0; i < PATCH_SIDE * PATCH_SIDE; i++) {
        int64_t x = (place.x >> PLACE_BITS) + i % PATCH_SIDE, y = (place.y >> PLACE_BITS) + i / PATCH_SIDE;
        pixels[i] = ((const TiltParams *)band->stage->params)->background;
        if (x >= 0 && x < in->width && y >= 0 && y < in->height)
            memcpy(&pixels[i], band_in_row(band, y) + x * pixel_bytes(in), sizeof(Pixel));
    }
    Patch patch = {pixels->bytes, PATCH_SIDE * sizeof(Pixel), sizeof(Pixel)};
    Layout layout = layout_of(in);
    store_pixel(
        out, 0, layout.channels, layout.wide,
        blend_patch(patch, weights[phase_of(place.x)], weights[phase_of(place.y)], has_alpha(in), layout));
}

/* A run that is neither all inside the image nor all outside it is halved. */
static void make_run(const Band *band, InnerRun inner, int64_t left, int64_t end, int64_t y) {
    const TiltParams *tilt = band->stage->params;
    const Shape *in = &band->stage->in;
    for (int64_t x = left, count = end - left; x < end;) {
        Run run = {patch_place(tilt, x, y), count, band_out_row(band, y) + x * pixel_bytes(in)};
        Offset last = patch_place(tilt, x + count - 1, y);
        if (is_inside(in, run.place) && is_inside(in, last)) {
            inner(band, run);
        } else if (are_outside(in, run.place, last)) {
            fill_pixels(run.out, count, &tilt->background, pixel_bytes(in));
        } else if (count == 1) {
            blend_at_edge(band, run.place, run.out);
        } else {
            count /= 2;
            continue;
        }
        x += count;
        count = end - x;
    }
}

static Status tilt_band(const Band *band, InnerRun inner) {
    int64_t width = band->stage->out.width;
    for (int64_t top = band->out_rows.first; top < band->out_rows.end; top += TILT_ROWS)
        for (int64_t left = 0; left < width; left += TILE_WIDTH)
            for (int64_t y = top; y < min64(top + TILT_ROWS, band->out_rows.end); y++)
                make_run(band, inner, left, min64(left + TILE_WIDTH, width), y);
    return STATUS_OK;
}

Status tilt_band_plain(const Band *band, Error *error) {
    return tilt_band(band, inner_run_plain);
}

#if HAVE_X86_SIMD
/* Each half of the result holds the four sums of one row of a patch. */
TARGET_AVX2 ALWAYS_INLINE __m256i blend_two_rows(__m256i rows, __m256i across, int channels) {
    /* These put each channel's samples of two neighbouring pixels side by side, as 16-bit numbers. */
    const int pair = (int)(0x80008000U + ((unsigned)channels << 16)), next = 0x10001;
    __m256i first =
        _mm256_broadcastsi128_si256(_mm_setr_epi32(pair, pair + next, pair + 2 * next, pair + 3 * next));
    __m256i second = _mm256_add_epi32(first, _mm256_set1_epi32(2 * channels * next));
    return _mm256_add_epi32(
        _mm256_madd_epi16(_mm256_shuffle_epi8(rows, first), _mm256_shuffle_epi32(across, 0x00)),
        _mm256_madd_epi16(_mm256_shuffle_epi8(rows, second), _mm256_shuffle_epi32(across, 0x55)));
}

/* For 8-bit samples. An opaque patch needs no weighting by alpha, and any other is left to the plain code. */
TARGET_AVX2 ALWAYS_INLINE void blend_bytes(const Band *band, Run run, int channels) {
    const CubicWeights *weights = band->table;
    const uint8_t *in = band->in;
    Offset step = ((const TiltParams *)band->stage->params)->across, place = run.place;
    int64_t stride = row_bytes(&band->stage->in);
    __m256i maxval = _mm256_set1_epi8((char)band->stage->in.maxval);
    unsigned alphas = !has_alpha(&band->stage->in) ? 0 : channels == 4 ? 0x88888888 : 0x00aa00aa;
    for (int64_t i = 0; i < run.count; i++, place.x += step.x, place.y += step.y) {
        const uint8_t *corner = in + (place.y >> PLACE_BITS) * stride + (place.x >> PLACE_BITS) * channels;
        __m256i upper = _mm256_loadu2_m128i((const __m128i *)(corner + stride), (const __m128i *)corner);
        __m256i lower =
            _mm256_loadu2_m128i((const __m128i *)(corner + 3 * stride), (const __m128i *)(corner + 2 * stride));
        if (channels % 2 == 0 &&
            ~(unsigned)_mm256_movemask_epi8(_mm256_cmpeq_epi8(_mm256_min_epu8(upper, lower), maxval)) &
                alphas) {
            inner_run_plain(band, (Run){place, 1, run.out + i * channels});
            continue;
        }
        __m256i across = _mm256_broadcastq_epi64(_mm_loadl_epi64((const __m128i *)&weights[phase_of(place.x)]));
        __m256i down = _mm256_cvtepi16_epi32(_mm_loadu_si128((const __m128i *)&weights[phase_of(place.y)]));
        __m256i sums = _mm256_add_epi32(
            _mm256_mullo_epi32(blend_two_rows(upper, across, channels),
                               _mm256_permutevar8x32_epi32(down, _mm256_setr_epi32(0, 0, 0, 0, 1, 1, 1, 1))),
            _mm256_mullo_epi32(blend_two_rows(lower, across, channels),
                               _mm256_permutevar8x32_epi32(down, _mm256_setr_epi32(2, 2, 2, 2, 3, 3, 3, 3))));
        __m128i total = _mm_add_epi32(_mm256_castsi256_si128(sums), _mm256_extracti128_si256(sums, 1));
        total = _mm_srai_epi32(_mm_add_epi32(total, _mm_set1_epi32(1 << (WEIGHT_BITS - 1))), WEIGHT_BITS);
        total = _mm_packs_epi32(total, total);
        int32_t bytes =
            _mm_cvtsi128_si32(_mm_min_epu8(_mm_packus_epi16(total, total), _mm256_castsi256_si128(maxval)));
        memcpy(run.out + i * channels, &bytes, (size_t)channels);
    }
}

TARGET_AVX2 static void inner_run_avx2(const Band *band, Run run) {
    int channels = band->stage->in.channels;
    if (channels == 1) blend_bytes(band, run, 1);
    if (channels == 2) blend_bytes(band, run, 2);
    if (channels == 3) blend_bytes(band, run, 3);
    if (channels == 4) blend_bytes(band, run, 4);
}

/* For 16-bit samples, with a channel in each lane. Patches that are not opaque go to the plain code here too.
 */
TARGET_AVX2 static void wide_inner_run_avx2(const Band *band, Run run) {
    const CubicWeights *weights = band->table;
    const Shape *in = &band->stage->in;
    Offset step = ((const TiltParams *)band->stage->params)->across, place = run.place;
    int64_t stride = row_bytes(in), pixel = pixel_bytes(in);
    __m128i maxval = _mm_set1_epi32((int)in->maxval);
    int alpha_lane = has_alpha(in) ? 1 << (in->channels - 1) : 0;
    for (int64_t i = 0; i < run.count; i++, place.x += step.x, place.y += step.y) {
        const uint8_t *row = band->in + (place.y >> PLACE_BITS) * stride + (place.x >> PLACE_BITS) * pixel;
        const CubicWeights *across = &weights[phase_of(place.x)], *down = &weights[phase_of(place.y)];
        __m256i total = _mm256_set1_epi64x(1 << (WEIGHT_BITS - 1));
        __m128i least = maxval;
        for (int y = 0; y < PATCH_SIDE; y++, row += stride) {
            __m128i sums = _mm_setzero_si128();
            for (int x = 0; x < PATCH_SIDE; x++) {
                __m128i samples = _mm_cvtepu16_epi32(_mm_loadl_epi64((const __m128i *)(row + x * pixel)));
                sums = _mm_add_epi32(sums, _mm_mullo_epi32(samples, _mm_set1_epi32(across->at[x])));
                least = _mm_min_epi32(least, samples);
            }
            total = _mm256_add_epi64(
                total, _mm256_mul_epi32(_mm256_cvtepi32_epi64(sums), _mm256_set1_epi32(down->at[y])));
        }
        if (_mm_movemask_ps(_mm_castsi128_ps(_mm_cmplt_epi32(least, maxval))) & alpha_lane) {
            inner_run_plain(band, (Run){place, 1, run.out + i * pixel});
            continue;
        }
        __m128i values = _mm256_castsi256_si128(_mm256_permutevar8x32_epi32(
            _mm256_srli_epi64(total, WEIGHT_BITS), _mm256_setr_epi32(0, 2, 4, 6, 0, 0, 0, 0)));
        values = _mm_packus_epi32(_mm_min_epi32(values, maxval), values);
        memcpy(run.out + i * pixel, &values, (size_t)pixel);
    }
}

Status tilt_band_avx2(const Band *band, Error *error) {
    return tilt_band(band, band->stage->in.type == SAMPLE_U8 ? inner_run_avx2 : wide_inner_run_avx2);
}
#endif
