#include "ops/lookup.h"

#if HAVE_X86_SIMD
#include <immintrin.h>
#endif

Status stage_become_lookup(Stage *stage, SampleMap color, SampleMap alpha, Error *error) {
    int64_t entries = value_count(&stage->in);
    bool wide = stage->out.type == SAMPLE_U16;
    TRY(stage_allocate_table(stage, (has_alpha(&stage->in) ? 2 : 1) * entries * sample_bytes(stage->out.type),
                             error));
    for (uint32_t value = 0; value <= stage->in.maxval; value++) {
        put_sample(stage->table, value, wide, color(stage, value));
        if (has_alpha(&stage->in))
            put_sample(stage->table, entries + value, wide, alpha ? alpha(stage, value) : value);
    }
    return stage_become(stage, &lookup_op, NULL, error);
}

ALWAYS_INLINE void look_up(const Band *band, bool wide_in, bool wide_out) {
    const Shape *shape = &band->stage->in;
    const uint8_t *restrict in = band->in, *restrict table = band->table;
    uint8_t *restrict out = band->out;
    int64_t count = band_in_samples(band);
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; i++)
        put_sample(out, i, wide_out, get_sample(table, get_sample(in, i, wide_in), wide_out));
    if (!has_alpha(shape)) return;
    for (int64_t i = shape->channels - 1, step = shape->channels, run = value_count(shape); i < count;
         i += step)
        put_sample(out, i, wide_out, get_sample(table, run + get_sample(in, i, wide_in), wide_out));
}

static Status lookup_plain(const Band *band, Error *error) {
    bool wide_out = band->stage->out.type == SAMPLE_U16;
    if (band->stage->in.type == SAMPLE_U16)
        WITH_CONSTANT(wide_out, look_up, band, true);
    else
        WITH_CONSTANT(wide_out, look_up, band, false);
    return STATUS_OK;
}

#if HAVE_X86_SIMD
TARGET_AVX512 static inline __m512i look_up_64(__m512i bytes, const uint8_t *table) {
    __m512i low = _mm512_permutex2var_epi8(_mm512_loadu_si512(table), bytes, _mm512_loadu_si512(table + 64));
    __m512i high =
        _mm512_permutex2var_epi8(_mm512_loadu_si512(table + 128), bytes, _mm512_loadu_si512(table + 192));
    return _mm512_mask_blend_epi8(_mm512_movepi8_mask(bytes), low, high);
}

TARGET_AVX512 static Status lookup_avx512(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    if (stage->in.type != SAMPLE_U8 || stage->out.type != SAMPLE_U8) return lookup_plain(band, error);
    const uint8_t *table = band->table;
    __mmask64 alpha = stage->in.channels == 4   ? 0x8888888888888888
                      : stage->in.channels == 2 ? 0xaaaaaaaaaaaaaaaa
                                                : 0;
    for (int64_t at = 0, count = band_in_samples(band); at < count; at += 64) {
        __m512i in = _mm512_loadu_si512(band->in + at), out = look_up_64(in, table);
        if (alpha) out = _mm512_mask_blend_epi8(alpha, out, look_up_64(in, table + 256));
        _mm512_mask_storeu_epi8(band->out + at, UINT64_MAX >> max64(0, 64 - (count - at)), out);
    }
    return STATUS_OK;
}
#endif

const Op lookup_op = {
    .name = "lookup",
    .kind = OP_ROWS,
    .cpu = {lookup_plain, NULL, IF_X86(lookup_avx512)},
};
