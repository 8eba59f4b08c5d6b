#include "ops/color/lookup.h"

#include <stdlib.h>

#if HAVE_X86_SIMD
#include <immintrin.h>
#endif

static Status allocate_runs(Stage *stage, Error *error) {
    int runs = has_extra_channel(&stage->in) ? 2 : 1;
    return stage_allocate_table(stage, runs * value_count(&stage->in) * sample_bytes(stage->out.type), error);
}

Status stage_become_lookup(Stage *stage, SampleMap color, SampleMap alpha, Error *error) {
    int64_t entries = value_count(&stage->in);
    bool wide = stage->out.type == SAMPLE_U16;
    SampleMap last = has_alpha(&stage->in) ? alpha : color;
    TRY(allocate_runs(stage, error));
    for (uint32_t value = 0; value <= stage->in.maxval; value++) {
        put_sample(stage->table, value, wide, color(stage, value));
        if (has_extra_channel(&stage->in))
            put_sample(stage->table, entries + value, wide, last ? last(stage, value) : value);
    }
    return stage_become(stage, &lookup_op, NULL, error);
}

static uint32_t entry_of(const Stage *stage, int run, uint32_t value) {
    return get_sample(stage->table, run * value_count(&stage->in) + value, stage->out.type == SAMPLE_U16);
}

static Status absorb(Stage *stage, const Stage *next, Error *error) {
    Stage both = {.in = stage->in, .out = next->out};
    TRY(allocate_runs(&both, error));
    for (int run = 0; run <= has_extra_channel(&stage->in); run++)
        for (uint32_t value = 0; value <= stage->in.maxval; value++)
            put_sample(both.table, run * value_count(&stage->in) + value, both.out.type == SAMPLE_U16,
                       entry_of(next, run, entry_of(stage, run, value)));
    free(stage->table);
    stage->table = both.table;
    stage->table_bytes = both.table_bytes;
    stage->out = both.out;
    return STATUS_OK;
}

ALWAYS_INLINE void look_up(const Band *band, bool wide_in, bool wide_out) {
    const Shape *shape = &band->stage->in;
    const uint8_t *restrict in = band->in, *restrict table = band->table;
    uint8_t *restrict out = band->out;
    int64_t count = band_in_samples(band);
#pragma GCC unroll 8
    for (int64_t i = 0; i < count; i++)
        put_sample(out, i, wide_out, get_sample(table, get_sample(in, i, wide_in), wide_out));
    if (!has_extra_channel(shape)) return;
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
/* A shuffle looks up 16 entries, and gives zero where its index has the top bit set. */
TARGET_AVX2 static inline __m256i look_up_32(__m256i bytes, const uint8_t *table) {
    __m256i found = _mm256_setzero_si256();
    for (int first = 0; first < 256; first += 16, bytes = _mm256_sub_epi8(bytes, _mm256_set1_epi8(16))) {
        __m256i entries = _mm256_broadcastsi128_si256(_mm_loadu_si128((const __m128i *)(table + first)));
        found = _mm256_or_si256(found,
                                _mm256_shuffle_epi8(entries, _mm256_adds_epu8(bytes, _mm256_set1_epi8(0x70))));
    }
    return found;
}

TARGET_AVX2 static Status lookup_avx2(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    int64_t count = band_in_samples(band);
    if (stage->in.type != SAMPLE_U8 || stage->out.type != SAMPLE_U8 || has_extra_channel(&stage->in) ||
        count < 32)
        return lookup_plain(band, error);
    for (int64_t next = 0; next < count; next += 32) {
        int64_t at = min64(next, count - 32);
        _mm256_storeu_si256((__m256i *)(band->out + at),
                            look_up_32(_mm256_loadu_si256((const __m256i *)(band->in + at)), band->table));
    }
    return STATUS_OK;
}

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
    .absorb = absorb,
    .cpu = {lookup_plain, IF_X86(lookup_avx2), IF_X86(lookup_avx512)},
};
