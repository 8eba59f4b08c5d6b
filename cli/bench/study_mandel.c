#include <inttypes.h>
#include <stdio.h>

#include "cli/bench/studies.h"
#include "ops/core/geometry.h"

enum { FEW_ITERATIONS = 1000 };

static const Entrant entrants[] = {
    {"1: malloc staging", "--method 1", ON_GPU_AS_TRIP},
    {"2: pinned, pitched", "--method 2", ON_GPU_AS_TRIP},
    {"3: groups of 4", "--method 3", ON_GPU_AS_TRIP},
    {"4: no staging", "--method 4", ON_GPU_AS_TRIP},
    {"default", "", ON_GPU_AS_TRIP},
    {"CPU, all threads", "", ON_CPU},
    {"CPU, one thread", "", ON_ONE_CORE},
    {NULL},
};

static int64_t first_view(const Bench *bench) {
    return bench->chosen.view ? bench->chosen.view : 1;
}

static int64_t last_view(const Bench *bench) {
    return bench->chosen.view ? bench->chosen.view : 2;
}

static Size usual_size(const Bench *bench) {
    int64_t width = bench->quick ? 400 : 1600;
    while (width * width * 3 / 4 > bench->max_length)
        width /= 2;
    return (Size){width, width * 3 / 4};
}

static Status set_picture(Bench *bench, int64_t view, int64_t iterations, Size size, Error *error) {
    char op[96];
    snprintf(op, sizeof op, "mandel --format npy -v %" PRId64 " -i %" PRId64 " --size %" PRId64 "x%" PRId64,
             view, iterations, size.width, size.height);
    return race_set_op(bench, op, error);
}

static Status race_methods(Bench *bench, int64_t iterations, Error *error) {
    Size size = usual_size(bench);
    for (int64_t view = first_view(bench); view <= last_view(bench); view++) {
        TRY(set_picture(bench, view, iterations, size, error));
        Panel *panel =
            add_panel(bench, AXIS_NONE, "view %" PRId64 ", %" PRId64 " iterations, %" PRId64 "x%" PRId64, view,
                      iterations, size.width, size.height);
        TRY(race_all(bench, entrants, panel, 0, error));
        /* At more iterations, the plain loop takes minutes. */
        if (iterations <= FEW_ITERATIONS)
            TRY(race(bench, (Entrant){"CPU, plain loop", "", ON_ONE_CORE_SCALAR}, panel, 0, error));
    }
    return STATUS_OK;
}

static Status sweep_sizes(Bench *bench, int64_t iterations, Error *error) {
    static const Entrant rivals[] = {{"4: no staging", "--method 4", ON_GPU_AS_TRIP},
                                     {"default", "", ON_GPU_AS_TRIP},
                                     {"CPU", "", ON_CPU},
                                     {NULL}};
    Panel *panel =
        add_panel(bench, AXIS_BYTES, "view %" PRId64 ", %" PRId64 " iterations, by size at an int a pixel",
                  first_view(bench), iterations);
    for (int64_t side = 16; side <= 2048 && side * side <= bench->max_length; side *= 2) {
        TRY(set_picture(bench, first_view(bench), iterations, (Size){side, side}, error));
        TRY(race_all(bench, rivals, panel, side * side * (int64_t)sizeof(int32_t), error));
    }
    if (!bench->gpu) return STATUS_OK;
    remark_on_wins(panel, rivals[0].name, "Method 4");
    remark_on_wins(panel, rivals[1].name, "The default");
    return STATUS_OK;
}

/* Runs a method with the values from `least` to `most` of the option that `axis` names. */
typedef struct {
    const char *title, *method;
    Axis axis;
    int least, most, factor;
} Sweep;

static Status sweep_option(Bench *bench, const Sweep *sweep, int64_t iterations, Error *error) {
    static const char *const views[] = {"view 1", "view 2"};
    Panel *panel = add_panel(bench, sweep->axis, "%s, %" PRId64 " iterations", sweep->title, iterations);
    for (int64_t view = first_view(bench); view <= last_view(bench) && bench->gpu; view++) {
        TRY(set_picture(bench, view, iterations, usual_size(bench), error));
        Entrant entrant = {views[view - 1], sweep->method, ON_GPU_AS_TRIP};
        for (int value = sweep->least; value <= sweep->most; value *= sweep->factor)
            TRY(race_with_value(bench, entrant, panel, value, error));
    }
    return STATUS_OK;
}

Status study_mandel(Bench *bench, Error *error) {
    static const Sweep groups = {"method 3 by pixels for each thread", "--method 3", AXIS_GROUP, 1, 256, 4},
                       blocks = {"method 4 by threads in a block", "--method 4", AXIS_BLOCK, 32, 1024, 2};
    bench->shape = (Shape){0};
    int64_t fewest = bench->chosen.iterations ? bench->chosen.iterations : FEW_ITERATIONS;
    int64_t factor = bench->chosen.iterations || bench->quick ? 1 : 10;
    for (int64_t iterations = fewest; iterations <= fewest * factor * factor; iterations *= 10)
        TRY(race_methods(bench, iterations, error));
    TRY(sweep_sizes(bench, fewest, error));
    TRY(sweep_option(bench, &groups, fewest * factor, error));
    return bench->chosen.block ? STATUS_OK : sweep_option(bench, &blocks, fewest * factor, error);
}
