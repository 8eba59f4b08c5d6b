#include "ops/arithmetic/project_band.h"

#include "ops/arithmetic/project.h"
#include "ops/arithmetic/real_runs.h"

/* The median reads its ranks once for each bit, so it takes few enough at a time to stay in the cache. */
enum { MEDIAN_RUN = 64 };

/* The same samples of every plane. */
typedef struct {
    const ProjectParams *params;
    const Plane *planes;
    const uint8_t *pixels;
    int64_t first, count;
    uint8_t *out;
} Column;

static const uint8_t *samples_in(const Column *column, int64_t index) {
    Plane plane = column->planes[index];
    int size = plane.is_sums ? (int)sizeof(double) : sample_bytes(column->params->type);
    return column->pixels + plane.offset + column->first * size;
}

ALWAYS_INLINE void store_ranks(const Column *column, const uint32_t *ranks, uint32_t flip, SampleType type) {
    uint8_t *restrict out = column->out;
    for (int64_t i = 0, count = column->count; i < count; i++)
        put_sample_bits(out, i, type, sample_of_rank(ranks[i], flip, type));
}

ALWAYS_INLINE void take_extremes(const Column *column, SampleType type) {
    uint32_t flip = column->params->projection == PROJECT_MIN ? UINT32_MAX : 0, best[REAL_RUN] = {0};
    for (int64_t plane = 0; plane < column->params->planes; plane++) {
        const uint8_t *samples = samples_in(column, plane);
        for (int64_t i = 0, count = column->count; i < count; i++) {
            uint32_t rank = rank_of((uint32_t)sample_bits(samples, i, type), flip, type);
            best[i] = rank > best[i] ? rank : best[i];
        }
    }
    store_ranks(column, best, flip, type);
}

ALWAYS_INLINE void take_means(const Column *column, Limits limits, SampleType type) {
    double sums[REAL_RUN] = {0}, divisor = (double)column->params->divisor;
    int64_t count = column->count;
    for (int64_t plane = 0; plane < column->params->planes; plane++) {
        const void *samples = samples_in(column, plane);
        for (int64_t i = 0; column->planes[plane].is_sums && i < count; i++)
            sums[i] += ((const double *)samples)[i];
        for (int64_t i = 0, end = column->planes[plane].is_sums ? 0 : count; i < end; i++)
            sums[i] += real_sample(samples, i, type);
    }
    if (column->params->gives_sums) {
        memcpy(column->out, sums, (size_t)count * sizeof *sums);
        return;
    }
    for (int64_t i = 0; i < count; i++)
        sums[i] /= divisor;
    store_reals_as(sums, column->out, 0, count, limits, type);
}

/* The median is the greatest rank with at most half of the planes below it, and is found bit by bit. */
ALWAYS_INLINE void take_medians(const Column *column, uint32_t (*restrict ranks)[MEDIAN_RUN], SampleType type) {
    int64_t planes = column->params->planes;
    uint32_t found[MEDIAN_RUN] = {0}, half = (uint32_t)(planes / 2);
    for (int64_t plane = 0; plane < planes; plane++) {
        const uint8_t *samples = samples_in(column, plane);
        if (column->count < MEDIAN_RUN) memset(ranks[plane], 0, sizeof ranks[plane]);
        for (int64_t i = 0, count = column->count; i < count; i++) {
            ranks[plane][i] = rank_of((uint32_t)sample_bits(samples, i, type), 0, type);
            if (type == SAMPLE_F32) found[i] |= ranks[plane][i] == NAN_RANK ? NAN_RANK : 0;
        }
    }
    for (uint32_t bit = 1U << (8 * sample_bytes(type) - 1); bit != 0; bit >>= 1) {
        uint32_t below[MEDIAN_RUN] = {0};
        for (int64_t plane = 0; plane < planes; plane++)
            for (int i = 0; i < MEDIAN_RUN; i++)
                below[i] += ranks[plane][i] < (found[i] | bit);
        for (int i = 0; i < MEDIAN_RUN; i++)
            found[i] |= below[i] <= half ? bit : 0;
    }
    store_ranks(column, found, 0, type);
}

ALWAYS_INLINE Status project_columns(const Band *band, Error *error) {
    const Shape *out = &band->stage->out;
    const ProjectParams *params = band->stage->params;
    bool is_median = params->projection == PROJECT_MEDIAN;
    if (is_median) TRY(buffer_reserve(band->scratch, params->planes * MEDIAN_RUN * 4, error));
    int64_t first = band->out_rows.first * row_samples(out), end = band->out_rows.end * row_samples(out);
    Column column = {params, band->table, band->operand, first};
    for (; column.first < end; column.first += column.count) {
        column.count = min64(is_median ? MEDIAN_RUN : REAL_RUN, end - column.first);
        column.out = band->out + (column.first - first) * sample_bytes(out->type);
        if (is_median)
            WITH_IMAGE_TYPE(params->type, take_medians, &column, (void *)band->scratch->data);
        else if (params->projection == PROJECT_MEAN)
            WITH_IMAGE_TYPE(params->type, take_means, &column, limits_of(out));
        else
            WITH_IMAGE_TYPE(params->type, take_extremes, &column);
    }
    return STATUS_OK;
}

Status project_band_plain(const Band *band, Error *error) {
    return project_columns(band, error);
}

#if HAVE_X86_SIMD
TARGET_AVX2 Status project_band_avx2(const Band *band, Error *error) {
    return project_columns(band, error);
}

TARGET_AVX512 Status project_band_avx512(const Band *band, Error *error) {
    return project_columns(band, error);
}
#endif
