#include "ops/color/icc/recolor.h"

#include "ops/color/lookup.h"

static uint32_t convert_gray(const Stage *stage, uint32_t value) {
    return (uint32_t)((const RecolorParams *)stage->params)->grays[value];
}

static Status take_tables(Stage *stage, const ColorTables *tables, Error *error) {
    RecolorParams *params = stage->params;
    if (params->to_name && tables->outcome == UNUSABLE_SOURCE)
        return FAIL(error, "its colour profile is damaged, so its colours are not known; --strip drops it");
    if (params->to_name && tables->outcome == UNUSABLE_TARGET)
        return FAIL(error,
                    "colours cannot be converted to %s, which is damaged or only describes an input device",
                    params->to_name);
    stage->is_identity = tables->outcome != COLORS_CHANGE;
    if (stage->is_identity) return STATUS_OK;
    if (color_channels(&stage->in) == 1) {
        params->grays = (const float *)tables->block.data;
        return stage_become_lookup(stage, convert_gray, NULL, error);
    }
    params->transform = tables->transform;
    TRY(stage_allocate_table(stage, (int64_t)tables->block.size, error));
    memcpy(stage->table, tables->block.data, tables->block.size);
    return STATUS_OK;
}

static Status plan(Stage *stage, Error *error) {
    const RecolorParams *params = stage->params;
    ColorTables tables;
    Status status = get_color_tables(
        &(ProfilePair){params->from, params->to, color_channels(&stage->in) == 1, stage->in.maxval}, &tables,
        error);
    if (status == STATUS_OK) status = take_tables(stage, &tables, error);
    bytes_free(&tables.block);
    return status;
}

enum { STRIP = 256 };

ALWAYS_INLINE void mix_strip(float decoded[3][STRIP], int32_t places[3][STRIP], int64_t count,
                             const ColorTransform *transform, const uint8_t *tables, bool wide, bool has_grid) {
    INDEPENDENT_ITERATIONS
    for (int64_t i = 0; i < count; i++) {
        Triple values = {{decoded[0][i], decoded[1][i], decoded[2][i]}};
        values = has_grid ? mix_by_grid(values, transform, tables) : mix_by_matrix(values, transform);
        for (int c = 0; c < 3; c++)
            places[c][i] = place_on_curve(values.at[c], wide);
    }
}

/* The lookups have loops of their own, so that the arithmetic between them runs in vector registers. */
ALWAYS_INLINE void recolor_pixels(const Band *band, Layout layout) {
    const ColorTransform transform = ((const RecolorParams *)band->stage->params)->transform;
    const uint8_t *tables = band->table;
    int64_t size = pixel_bytes(&band->stage->in);
    for (int64_t first = 0, end = band_out_pixels(band); first < end; first += STRIP) {
        const uint8_t *in = band->in + first * size;
        uint8_t *out = band->out + first * size;
        int64_t count = min64(STRIP, end - first);
        float decoded[3][STRIP];
        int32_t places[3][STRIP];
        for (int64_t i = 0; i < count; i++)
            for (int c = 0; c < 3; c++)
                decoded[c][i] = decode_sample(get_sample(in, i * layout.channels + c, layout.wide), c,
                                              &transform, tables, layout.wide);
        WITH_CONSTANT(transform.grid_at != 0, mix_strip, decoded, places, count, &transform, tables,
                      layout.wide);
        for (int64_t i = 0; i < count; i++)
            for (int c = 0; c < layout.channels; c++)
                put_sample(out, i * layout.channels + c, layout.wide,
                           c < 3 ? encode_sample(places[c][i], c, tables, layout.wide)
                                 : get_sample(in, i * layout.channels + c, layout.wide));
    }
}

ALWAYS_INLINE Status recolor(const Band *band, Error *error) {
    WITH_EITHER_LAYOUT(&band->stage->in, 3, 4, recolor_pixels, band);
    return STATUS_OK;
}
SIMD_CLONES(recolor)

static double cpu_cost(const Stage *stage) {
    return ((const RecolorParams *)stage->params)->transform.grid_at ? 3 : .7;
}

const Op recolor_op = {
    .name = "profile",
    .kind = OP_ROWS,
    .params_size = sizeof(RecolorParams),
    .plan = plan,
    .cpu = SIMD_TABLE(recolor),
    .cpu_cost = cpu_cost,
};
