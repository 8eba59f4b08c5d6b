#include <inttypes.h>
#include <stdio.h>

#include "cli/bench/studies.h"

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

static Status set_view(Bench *bench, int view, int iterations, int64_t *width, Error *error) {
    for (*width = bench->quick ? 400 : 1600; *width * *width * 3 / 4 > bench->max_length;)
        *width /= 2;
    char op[96];
    snprintf(op, sizeof op, "mandel --format npy -v %d -i %d --size %" PRId64 "x%" PRId64, view, iterations,
             *width, *width * 3 / 4);
    return race_set_op(bench, op, error);
}

static Status sweep_groups(Bench *bench, int iterations, Error *error) {
    static const char *const views[] = {"view 1", "view 2"};
    Panel *panel =
        add_panel(bench, AXIS_GROUP, "method 3 by pixels for each thread, %d iterations", iterations);
    int64_t width = 0;
    for (int view = 1; view <= 2 && bench->gpu; view++) {
        TRY(set_view(bench, view, iterations, &width, error));
        for (int group = 1; group <= 256; group *= 4) {
            char options[32];
            snprintf(options, sizeof options, "--method 3 --group %d", group);
            TRY(race(bench, (Entrant){views[view - 1], options, ON_GPU_AS_TRIP}, panel, group, error));
        }
    }
    return STATUS_OK;
}

Status study_mandel(Bench *bench, Error *error) {
    enum { FEWEST = 1000 };
    bench->shape = (Shape){0};
    for (int iterations = FEWEST; iterations <= (bench->quick ? FEWEST : 100000); iterations *= 10) {
        for (int view = 1; view <= 2; view++) {
            int64_t width = 0;
            TRY(set_view(bench, view, iterations, &width, error));
            Panel *panel = add_panel(bench, AXIS_NONE, "view %d, %d iterations, %" PRId64 "x%" PRId64, view,
                                     iterations, width, width * 3 / 4);
            TRY(race_all(bench, entrants, panel, 0, error));
            /* At more iterations, the plain loop takes minutes. */
            if (iterations == FEWEST)
                TRY(race(bench, (Entrant){"CPU, plain loop", "", ON_ONE_CORE_SCALAR}, panel, 0, error));
        }
    }
    return sweep_groups(bench, bench->quick ? FEWEST : 10000, error);
}
