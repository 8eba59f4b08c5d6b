/* sum, scan, compact and sort. */
#include <math.h>
#include <stdio.h>

#include "cli/bench/studies.h"
#include "ops/array/sum.h"

/* The noise is a multiple of 2^-40, so in that unit integers add it exactly. */
static double exact_sum(const Bench *bench) {
    __int128 sum = 0;
    for (int64_t i = 0; i < bench->shape.height; i++)
        sum += (int64_t)((double)((const float *)bench->input.data)[i] * 0x1p40);
    return (double)sum * 0x1p-40;
}

static Status judge_sum(const Bench *bench, Row *row, Error *error) {
    double sum = 0, exact = bench->exact_sum;
    for (int i = 0; i < FLOAT_SUMS; i++)
        sum += ((const SumPartial *)bench->actual.data)->floats[i];
    snprintf(row->note, sizeof row->note, "sum %.3f, error %.1e", sum, fabs(sum - exact) / exact);
    return fabs(sum - exact) <= 1e-5 * exact ? STATUS_OK : FAIL(error, "its sum is %f, not %f", sum, exact);
}

static Status race_sums(Bench *bench, int64_t length, Error *error) {
    static const Entrant entrants[] = {
        {"global-interleaved", "--method global-interleaved"},
        {"global-sequential", "--method global-sequential"},
        {"shared-interleaved", "--method shared-interleaved"},
        {"shared-interleaved-shift", "--method shared-interleaved-shift"},
        {"shared-sequential", "--method shared-sequential"},
        {"cub", "--method cub"},
        {"default", ""},
        {"CPU", "", ON_CPU},
        {NULL},
    };
    TRY(race_set_input(bench, list_shape(length, SAMPLE_F32, 0), error));
    TRY(race_set_op(bench, "sum", error));
    bench->exact_sum = exact_sum(bench);
    bench->judge = judge_sum;
    Panel *panel = add_panel(bench, AXIS_NONE, "%s floats from 0 to 255", x_label(AXIS_LENGTH, length).text);
    if (bench->gpu)
        snprintf(panel->remark, sizeof panel->remark,
                 "The global rows include copying the numbers, because their trees overwrite what they add.");
    Status status = race_all(bench, entrants, panel, 0, error);
    bench->judge = NULL;
    return status;
}

Status study_sum(Bench *bench, Error *error) {
    if (bench->max_length > 1 << 24) TRY(race_sums(bench, 1 << 24, error));
    return race_sums(bench, bench->max_length, error);
}

typedef struct {
    const char *title;
    SampleType type;
    bool half_zeros;
    const Entrant *entrants;
} Sweep;

static Status set_list(Bench *bench, const Sweep *sweep, int64_t length, Error *error) {
    TRY(race_set_input(bench, list_shape(length, sweep->type, 255), error));
    int32_t *numbers = (int32_t *)bench->input.data;
    for (int64_t i = 0; sweep->half_zeros && i < length; i++)
        numbers[i] *= numbers[i] & 1;
    return race_set_op(bench, bench->study, error);
}

/* One more than a power of two is the worst case for a tree, which is padded to the next. */
static Status sweep_lengths(Bench *bench, const Sweep *sweep, int extra, Error *error) {
    Panel *panel =
        add_panel(bench, AXIS_LENGTH, "%s%s", sweep->title, extra ? ", lengths just past a power of two" : "");
    for (int64_t length = 256; length + extra <= bench->max_length; length *= 16) {
        TRY(set_list(bench, sweep, length + extra, error));
        TRY(race_all(bench, sweep->entrants, panel, length + extra, error));
    }
    return STATUS_OK;
}

/* For the first `count` entrants. */
static Status sweep_blocks(Bench *bench, const Sweep *sweep, int count, Error *error) {
    if (bench->chosen.block) return STATUS_OK;
    int64_t length = min64(bench->max_length, 1 << 24);
    Panel *panel =
        add_panel(bench, AXIS_BLOCK, "%s numbers, by threads in a block", x_label(AXIS_LENGTH, length).text);
    TRY(set_list(bench, sweep, length, error));
    for (int block = 32; block <= 1024; block *= 2)
        for (const Entrant *entrant = sweep->entrants; entrant < sweep->entrants + count; entrant++)
            TRY(race_with_value(bench, *entrant, panel, block, error));
    return STATUS_OK;
}

static Status sweep_bits(Bench *bench, const Entrant *entrants, Error *error) {
    if (bench->chosen.bits) return STATUS_OK;
    int64_t length = min64(bench->max_length, 1 << 24);
    Panel *panel =
        add_panel(bench, AXIS_BITS, "%s int32, by bits of the key", x_label(AXIS_LENGTH, length).text);
    TRY(race_set_input(bench, list_shape(length, SAMPLE_I32, 0), error));
    for (int bits = 2; bits <= 32; bits *= 2) {
        char op[32];
        snprintf(op, sizeof op, "sort --bits %d", bits);
        TRY(race_set_op(bench, op, error));
        TRY(race_all(bench, entrants, panel, bits, error));
    }
    return STATUS_OK;
}

Status study_scan(Bench *bench, Error *error) {
    static const Entrant entrants[] = {
        {"naive", "--method naive"},
        {"blelloch", "--method blelloch"},
        {"blelloch-active", "--method blelloch-active"},
        {"shared", "--method shared"},
        {"shared-padded", "--method shared-padded"},
        {"thrust", "--method thrust"},
        {"default (CUB)", ""},
        {"CPU, one thread", "", ON_ONE_CORE},
        {"CPU", "", ON_CPU},
        {NULL},
    };
    Sweep sweep = {"int32 to int64", SAMPLE_I32, false, entrants};
    TRY(sweep_lengths(bench, &sweep, 0, error));
    TRY(sweep_lengths(bench, &sweep, 1, error));
    return sweep_blocks(bench, &sweep, 5, error);
}

Status study_compact(Bench *bench, Error *error) {
    static const Entrant entrants[] = {
        {"scan", "--method scan"},
        {"cub", "--method cub"},
        {"default", ""},
        {"CPU with a scan", "--method scan", ON_ONE_CORE},
        {"CPU, one thread", "", ON_ONE_CORE},
        {"CPU", "", ON_CPU},
        {NULL},
    };
    Sweep sweep = {"int32, half of them zero", SAMPLE_I32, true, entrants};
    TRY(sweep_lengths(bench, &sweep, 0, error));
    return sweep_blocks(bench, &sweep, 1, error);
}

Status study_sort(Bench *bench, Error *error) {
    static const Entrant entrants[] = {
        {"split", "--method split"}, {"cub", "--method cub"}, {"default", ""}, {"CPU", "", ON_CPU}, {NULL},
    };
    TRY(sweep_lengths(bench, &(Sweep){"int32", SAMPLE_I32, false, entrants}, 0, error));
    TRY(sweep_lengths(bench, &(Sweep){"8-bit samples", SAMPLE_U8, false, entrants}, 0, error));
    return sweep_bits(bench, entrants, error);
}
