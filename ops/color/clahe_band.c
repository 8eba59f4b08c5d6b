#include "ops/color/clahe_band.h"

#include "ops/color/clahe.h"
#include "ops/core/pool.h"

enum { RUN = 256 };

/* The scratch holds the curves, and then a histogram for each thread. Neighbours are often equal and would wait
 * for each other on one counter, so an 8-bit histogram is kept in several copies. */
static int histogram_copies(const ClaheParams *params) {
    return params->values <= 256 ? 4 : 1;
}

static int64_t curves_bytes(const ClaheParams *params) {
    return round_up(curve_count(params) * params->values * (int64_t)sizeof(uint16_t), 64);
}

static int64_t histogram_bytes(const ClaheParams *params) {
    return round_up(histogram_copies(params) * (int64_t)params->values * (int64_t)sizeof(uint32_t), 64);
}

ALWAYS_INLINE void count_tile(const Band *band, int64_t curve, uint32_t *restrict counts, bool wide) {
    const ClaheParams *params = band->stage->params;
    const Shape *in = &band->stage->in;
    int64_t tile = curve / params->colors, step = in->channels,
            copy = histogram_copies(params) > 1 ? params->values : 0;
    int64_t left = tile % params->tiles.width * params->tile.width, right = left + params->tile.width;
    int64_t top = tile / params->tiles.width * params->tile.height, inside = min64(right, in->width);
    for (int64_t y = top; y < top + params->tile.height; y++) {
        const uint8_t *row = band_in_row(band, mirrored((uint32_t)y, (uint32_t)in->height)) +
                             curve % params->colors * (wide ? 2 : 1);
        int64_t x = left;
        for (; x + 4 <= inside; x += 4)
            for (int i = 0; i < 4; i++)
                counts[i * copy + get_sample(row, (x + i) * step, wide)]++;
        for (; x < right; x++)
            counts[get_sample(row, mirrored((uint32_t)x, (uint32_t)in->width) * step, wide)]++;
    }
}

static void make_curves(void *context, int thread) {
    const Band *band = context;
    const ClaheParams *params = band->stage->params;
    uint32_t *counts =
        (uint32_t *)(band->scratch->data + curves_bytes(params) + thread * histogram_bytes(params));
    for (int64_t curve = thread; curve < curve_count(params); curve += band->threads) {
        memset(counts, 0, (size_t)histogram_bytes(params));
        WITH_CONSTANT(band->stage->in.type == SAMPLE_U16, count_tile, band, curve, counts);
        uint32_t kept = 0;
        for (uint32_t value = 0; value < params->values; value++) {
            for (int copy = 1; copy < histogram_copies(params); copy++)
                counts[value] += counts[(uint32_t)copy * params->values + value];
            counts[value] = kept += (uint32_t)min64(counts[value], params->limit);
        }
        Excess excess = excess_of(kept, params);
        uint16_t *entries = (uint16_t *)band->scratch->data + curve * params->values;
        for (uint32_t value = 0; value < params->values; value++)
            entries[value] = curve_at(value, counts[value], excess, params);
    }
}

/* A rectangle of at most RUN by RUN pixels, in one channel, that lies between the same four tiles. */
typedef struct {
    Rectangle place;
    int channel;
    const uint16_t *curves[4];
    float rights[RUN];
} Patch;

/* Looking up does not vectorise and mixing does, so each has a loop of its own. With 8 bits, the four curves
 * are first woven into one, which leaves one lookup a sample. */
ALWAYS_INLINE void map_patch(const Band *band, const Patch *patch, int64_t step, bool wide) {
    const ClaheParams *params = band->stage->params;
    const uint16_t *const *curves = patch->curves;
    uint32_t woven[256], upper[RUN], lower[RUN];
    for (uint32_t v = 0; !wide && v < params->values; v++)
        woven[v] = curves[0][v] | (uint32_t)curves[1][v] << 8 | (uint32_t)curves[2][v] << 16 |
                   (uint32_t)curves[3][v] << 24;
    int64_t width = patch->place.size.width,
            start = (patch->place.at.x * step + patch->channel) * (wide ? 2 : 1);
    float maxval = (float)band->stage->in.maxval;
    for (int64_t y = patch->place.at.y; y < patch->place.at.y + patch->place.size.height; y++) {
        const uint8_t *in = band_in_row(band, y) + start;
        uint8_t *restrict out = band_out_row(band, y) + start;
        float share = between_tiles((int32_t)y, params->per_height, params->tiles.height).share;
#pragma GCC unroll 4
        for (int64_t i = 0; i < width; i++) {
            uint32_t v = get_sample(in, i * step, wide);
            upper[i] = wide ? curves[0][v] | (uint32_t)curves[1][v] << 16 : woven[v];
            if (wide) lower[i] = curves[2][v] | (uint32_t)curves[3][v] << 16;
        }
        for (int64_t i = 0; i < width; i++) {
            uint32_t above = upper[i], below = wide ? lower[i] : above >> 16, bits = wide ? 16 : 8,
                     mask = (1U << bits) - 1;
            float corners[] = {(float)(int32_t)(above & mask), (float)(int32_t)(above >> bits & mask),
                               (float)(int32_t)(below & mask), (float)(int32_t)(below >> bits)};
            put_sample(out, i * step, wide, mix_corners(corners, patch->rights[i], share, maxval));
        }
    }
}

/* Returns how many rows or columns from `at` on lie between the same tiles, and leaves their shares. */
static int64_t patch_side(int64_t at, int64_t end, float per_side, int64_t tiles, Between *first,
                          float *shares) {
    *first = between_tiles((int32_t)at, per_side, tiles);
    int64_t count = 0;
    for (; count < RUN && at + count < end; count++) {
        Between next = between_tiles((int32_t)(at + count), per_side, tiles);
        if (next.first != first->first || next.second != first->second) break;
        shares[count] = next.share;
    }
    return count;
}

ALWAYS_INLINE void map_channels(const Band *band, Patch *patch, Between across, Between down) {
    const ClaheParams *params = band->stage->params;
    const Shape *in = &band->stage->in;
    for (patch->channel = 0; patch->channel < params->colors; patch->channel++) {
        for (int i = 0; i < 4; i++) {
            int64_t tile = (i / 2 ? down.second : down.first) * params->tiles.width +
                           (i % 2 ? across.second : across.first);
            patch->curves[i] = (const uint16_t *)band->scratch->data +
                               (tile * params->colors + patch->channel) * params->values;
        }
        if (in->channels == 1)
            WITH_CONSTANT(in->type == SAMPLE_U16, map_patch, band, patch, 1);
        else
            WITH_CONSTANT(in->type == SAMPLE_U16, map_patch, band, patch, in->channels);
    }
}

static int strip_count(const Band *band) {
    return (int)min64(band->threads, ceil_div(band->stage->in.height, 16));
}

ALWAYS_INLINE void map_strip(const Band *band, int strip) {
    const ClaheParams *params = band->stage->params;
    const Shape *in = &band->stage->in;
    RowRange rows = {in->height * strip / strip_count(band), in->height * (strip + 1) / strip_count(band)};
    if (has_alpha(in))
        memcpy(band_out_row(band, rows.first), band_in_row(band, rows.first), (size_t)rows_bytes(in, rows));
    Patch patch;
    Rectangle *place = &patch.place;
    Between across, down;
    for (place->at.y = rows.first; place->at.y < rows.end; place->at.y += place->size.height) {
        place->size.height =
            patch_side(place->at.y, rows.end, params->per_height, params->tiles.height, &down, patch.rights);
        for (place->at.x = 0; place->at.x < in->width; place->at.x += place->size.width) {
            place->size.width = patch_side(place->at.x, in->width, params->per_width, params->tiles.width,
                                           &across, patch.rights);
            map_channels(band, &patch, across, down);
        }
    }
}
POOLED_SIMD_CLONES(map_strip, strip_count(band))

static Status equalise(const Band *band, BandFunction map, Error *error) {
    const ClaheParams *params = band->stage->params;
    int threads = (int)min64(band->threads, curve_count(params));
    TRY(buffer_reserve(band->scratch, curves_bytes(params) + threads * histogram_bytes(params), error));
    pool_run(threads, make_curves, (void *)band);
    return map(band, error);
}

Status clahe_band_plain(const Band *band, Error *error) {
    return equalise(band, map_strip_plain, error);
}

Status clahe_band_avx2(const Band *band, Error *error) {
    return equalise(band, map_strip_avx2, error);
}

Status clahe_band_avx512(const Band *band, Error *error) {
    return equalise(band, map_strip_avx512, error);
}
