#include "ops/filter/median.h"

#include <string.h>

#include "ops/filter/chain.h"
#include "ops/filter/median/histogram.h"
#include "ops/filter/median/network.h"
#include "ops/filter/median/oblong.h"
#include "ops/filter/median/program.h"

static bool is_odd_square(Size window) {
    return window.width == window.height && window.width % 2 == 1;
}

Status check_median_window(Size window, Error *error) {
    if (is_odd_square(window) ? window.width / 2 <= MAX_MEDIAN_RADIUS
                              : window.width * window.height <= MAX_OBLONG_AREA)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected a square with an odd side up to %d, or a rectangle of at most %d pixels",
                      2 * MAX_MEDIAN_RADIUS + 1, MAX_OBLONG_AREA);
}

static Status parse_window(const Option *option, const char *text, void *field, Error *error) {
    Size *window = field;
    if (strpbrk(text, "xX")) {
        TRY(parse_factors(option, text, window, error));
        return check_median_window(*window, error);
    }
    int64_t radius = 0;
    TRY(parse_integer(option, text, &radius, error));
    *window = (Size){2 * radius + 1, 2 * radius + 1};
    return STATUS_OK;
}

static const Option options[] = {
    {.value = "R|WxH",
     .parse = parse_window,
     .offset = offsetof(MedianParams, window),
     .max = MAX_MEDIAN_RADIUS,
     .help = "the radius, from 0 to 1000: the square has a side of 2R+1 pixels;\n"
             "or a rectangle, which is slower, of at most 4096 pixels"},
    {0},
};

static bool uses_network(const Stage *stage) {
    return median_radius(stage) <= MAX_NETWORK_RADIUS;
}

static Status plan(Stage *stage, Error *error) {
    Size window = ((const MedianParams *)stage->params)->window;
    if (!is_odd_square(window)) return stage_become(stage, &oblong_median_op, &window, error);
    stage->is_identity = median_radius(stage) == 0;
    if (stage->is_identity || !uses_network(stage)) return STATUS_OK;
    stage->row_multiple = NETWORK_OUTPUTS;
    return median_program_plan(stage, error);
}

static RowRange needs(const Stage *stage, RowRange out) {
    int radius = median_radius(stage);
    return rows_around(&stage->in, out, radius);
}

static const BandFunction *method_for(const Stage *stage) {
    if (uses_network(stage)) return median_by_program;
    return stage->in.type == SAMPLE_U16 ? median_by_window : median_by_columns;
}

static Status median_plain(const Band *band, Error *error) {
    return method_for(band->stage)[ISA_PLAIN](band, error);
}

#if HAVE_X86_SIMD
static Status median_avx2(const Band *band, Error *error) {
    return method_for(band->stage)[ISA_AVX2](band, error);
}

static Status median_avx512(const Band *band, Error *error) {
    return method_for(band->stage)[ISA_AVX512](band, error);
}
#endif

static double cpu_cost(const Stage *stage) {
    double radius = median_radius(stage);
    if (uses_network(stage)) return .2 * radius * radius * sample_bytes(stage->in.type);
    return stage->in.type == SAMPLE_U16 ? 9 * radius : 50;
}

const Op median_op = {
    .name = "median",
    .summary = "Remove specks: take the median of the square around each pixel",
    .details = "Each channel is filtered by itself, alpha too. Edge pixels are repeated.",
    .examples = "gpuimg median 1 in.pgm out.pgm\n"
                "gpuimg median 20 in.ppm smooth.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(MedianParams),
    .expand = plan_chained_filter,
    .plan = plan,
    .needs = needs,
    .cpu = SIMD_TABLE(median),
    .cpu_cost = cpu_cost,
};
