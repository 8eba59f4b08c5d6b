/* The CPU's side of a Scene. */
#include "ops/source/fractal/escape.h"
#include "ops/source/fractal/shade.h"

enum { LANES = 32, STRIDE = 8 };

/* The plain loop on neighbouring samples at once, in a form that vectorises. An escaped lane stands still. */
#define DEFINE_ESCAPE_LANES(name, Real, Count)                                                                 \
    ALWAYS_INLINE void name(const Scene *scene, int64_t x, int64_t y, Escape *escapes) {                       \
        Real re[LANES], im[LANES], c_re[LANES], c_im[LANES], seen_re[LANES], seen_im[LANES];                   \
        Count counts[LANES] = {0}, limit = scene->limit, running = 1;                                          \
        for (int i = 0; i < LANES; i++) {                                                                      \
            Wide start = sample_point(scene, x + i, y), c = scene->is_julia ? scene->julia : start;            \
            re[i] = (Real)start.re, im[i] = (Real)start.im, c_re[i] = (Real)c.re, c_im[i] = (Real)c.im;        \
        }                                                                                                      \
        for (uint32_t round = 0; running; round++) {                                                           \
            if ((round & (round - 1)) == 0) memcpy(seen_re, re, sizeof re), memcpy(seen_im, im, sizeof im);    \
            for (int step = 0; step < STRIDE; step++) {                                                        \
                for (int i = 0; i < LANES; i++) {                                                              \
                    Real re2 = re[i] * re[i], im2 = im[i] * im[i];                                             \
                    Real next_re = c_re[i] + (re2 - im2), next_im = c_im[i] + (2 * re[i]) * im[i];             \
                    bool inside = re2 + im2 <= 4;                                                              \
                    re[i] = inside ? next_re : re[i];                                                          \
                    im[i] = inside ? next_im : im[i];                                                          \
                    counts[i] += inside;                                                                       \
                }                                                                                              \
            }                                                                                                  \
            running = 0;                                                                                       \
            for (int i = 0; i < LANES; i++) {                                                                  \
                Count inside = re[i] * re[i] + im[i] * im[i] <= 4;                                             \
                Count ended = (inside & (re[i] == seen_re[i]) & (im[i] == seen_im[i])) | (counts[i] >= limit); \
                counts[i] = ended ? limit : counts[i];                                                         \
                running |= inside & (ended ^ 1);                                                               \
            }                                                                                                  \
        }                                                                                                      \
        for (int i = 0; i < LANES; i++)                                                                        \
            escapes[i] = (Escape){(int32_t)counts[i], {re[i], im[i], 0}};                                      \
    }
DEFINE_ESCAPE_LANES(float_lanes, float, int32_t)
DEFINE_ESCAPE_LANES(double_lanes, double, int64_t)

/* Fills up to LANES escapes, of which `count` are wanted. */
ALWAYS_INLINE void escape_run(const Band *band, int64_t x, int64_t y, int count, Escape *escapes,
                              bool in_lanes) {
    const Scene *scene = band->stage->params;
    Precision precision = scene->precision;
    if (in_lanes && precision == PRECISION_FLOAT)
        float_lanes(scene, x, y, escapes);
    else if (in_lanes && precision == PRECISION_DOUBLE)
        double_lanes(scene, x, y, escapes);
    else
        for (int i = 0; i < count; i++)
            escapes[i] = escape_of_sample(scene, band->table, x + i, y, precision);
}

ALWAYS_INLINE Status render(const Band *band, bool in_lanes, Error *error) {
    const Scene *scene = band->stage->params;
    int64_t width = band->stage->out.width, samples = scene->samples;
    bool wants_counts = band->stage->out.type == SAMPLE_I32;
    TRY(buffer_reserve(band->scratch, width * (int64_t)sizeof(Light), error));
    Light *lights = (Light *)band->scratch->data;
    for (int64_t row = band->out_rows.first; row < band->out_rows.end; row++) {
        uint8_t *out = band_out_row(band, row);
        memset(lights, 0, (size_t)width * sizeof *lights);
        for (int64_t y = row * samples; y < (row + 1) * samples; y++) {
            for (int64_t x = 0; x < width * samples; x += LANES) {
                Escape escapes[LANES];
                int count = (int)min64(LANES, width * samples - x);
                escape_run(band, x, y, count, escapes, in_lanes);
                for (int i = 0; i < count && wants_counts; i++)
                    ((int32_t *)out)[x + i] = escapes[i].count;
                for (int i = 0; i < count && !wants_counts; i++)
                    add_light(&lights[(x + i) / samples], scene, band->table, x + i, y, escapes[i]);
            }
        }
        for (int64_t x = 0; x < width && !wants_counts; x++)
            store_light(&lights[x], scene, out + 3 * x);
    }
    return STATUS_OK;
}

static Status render_plain(const Band *band, Error *error) {
    return render(band, false, error);
}

#if HAVE_X86_SIMD
TARGET_AVX2 static Status render_avx2(const Band *band, Error *error) {
    return render(band, true, error);
}

TARGET_AVX512 static Status render_avx512(const Band *band, Error *error) {
    return render(band, true, error);
}
#endif

static double cpu_cost(const Stage *stage) {
    static const double by_precision[] = {0, 1, 2, 20, 60};
    const Scene *scene = stage->params;
    return (40 + by_precision[scene->precision] * sqrt(scene->limit)) * scene->samples * scene->samples /
           stage->out.channels;
}

const Op fractal_op = {
    .name = "mandel",
    .kind = OP_SOURCE,
    .params_size = sizeof(Scene),
    .cpu = SIMD_TABLE(render),
    .cpu_cost = cpu_cost,
    .cpu_band_bytes = 8 << 10, /* rows differ widely in cost, and small bands even that out */
};
