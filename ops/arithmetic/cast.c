#include "ops/arithmetic/cast.h"

#include <math.h>

#include "ops/arithmetic/real_runs.h"
#include "ops/color/lookup.h"

static const char *const type_names[] = {"uint8", "uint16", "int32", "float32", NULL};
static const SampleType types[] = {SAMPLE_U8, SAMPLE_U16, SAMPLE_I32, SAMPLE_F32};

static Status parse_range(const Option *option, const char *text, void *field, Error *error) {
    Stretching *range = field;
    double high = 0;
    bool is_pair = scan_real(&text, &range->low) && *text++ == ',';
    if (is_pair) text += strspn(text, " ");
    if (!is_pair || !scan_real(&text, &high) || *text)
        return FAIL_USAGE(error, "expected two numbers, such as 0,4095 or -1,1");
    range->span = high - range->low;
    return range->span > 0 && isfinite(range->span) ? STATUS_OK : FAIL_USAGE(error, "LO must be below HI");
}

static const Option options[] = {
    {.value = "TYPE",
     .parse = parse_choice,
     .offset = offsetof(CastParams, type),
     .choices = type_names,
     .help = "uint8, uint16, int32 or float32"},
    {"range", 0, "LO,HI", parse_range, offsetof(CastParams, range),
     .help = "map these values to 0 and to 255, 65535 or, for float32, 1 (default: keep the values)"},
    {0},
};

static Status check(const void *values, Error *error) {
    const CastParams *params = values;
    if (types[params->type] != SAMPLE_I32 || params->range.span == 0) return STATUS_OK;
    return FAIL_USAGE(error, "--range maps to uint8, uint16 or float32, not to int32");
}

static uint32_t cast_entry(const Stage *stage, uint32_t value) {
    Stretching range = ((const CastParams *)stage->params)->range;
    return nearest_sample(range.span > 0 ? stretched(value, range) : value, limits_of(&stage->out),
                          stage->out.type);
}

static Status plan(Stage *stage, Error *error) {
    CastParams *params = stage->params;
    Shape *out = &stage->out;
    out->type = types[params->type];
    out->maxval = out->type == SAMPLE_U8 ? UINT8_MAX : out->type == SAMPLE_U16 ? UINT16_MAX : 0;
    params->range.top = out->maxval ? out->maxval : 1;
    stage->is_identity =
        params->range.span == 0 && out->type == stage->in.type && out->maxval == stage->in.maxval;
    /* A table of 256 entries is the quickest way, and merges with those of its neighbours. */
    if (stage->is_identity || stage->in.type != SAMPLE_U8 || out->type != SAMPLE_U8 || out->is_list)
        return STATUS_OK;
    return stage_become_lookup(stage, cast_entry, cast_entry, error);
}

ALWAYS_INLINE Status cast(const Band *band, Error *error) {
    const Stage *stage = band->stage;
    Stretching range = ((const CastParams *)stage->params)->range;
    double reals[REAL_RUN];
    for (int64_t first = 0, total = band_in_samples(band); first < total; first += REAL_RUN) {
        int64_t count = min64(REAL_RUN, total - first);
        load_reals(band->in, stage->in.type, first, count, reals);
        for (int64_t i = 0; range.span > 0 && i < count; i++)
            reals[i] = stretched(reals[i], range);
        store_reals(reals, band->out, &stage->out, first, count);
    }
    return STATUS_OK;
}
SIMD_CLONES(cast)

const Op cast_op = {
    .name = "cast",
    .summary = "Change the samples' type, keeping their values or mapping a range",
    .details =
        "Integers are rounded, a half to the even one, and clipped; NaN becomes 0. float32 is not clipped.\n"
        "To keep a picture's look at another depth, use 'depth'.",
    .examples = "gpuimg cast float32 --range 0,255 in.ppm out.npy\n"
                "gpuimg cast uint8 --range 50,200 in.pgm out.png",
    .kind = OP_ROWS,
    .takes = TAKES_ARRAYS,
    .options = options,
    .params_size = sizeof(CastParams),
    .check = check,
    .plan = plan,
    .cpu = SIMD_TABLE(cast),
};
