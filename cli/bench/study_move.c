/* reflect, init and enlarge. A size is that of the result at one int a sample; packed, it is a quarter. */
#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "cli/bench/studies.h"

static const Entrant uncoalesced = {"uncoalesced", "--method uncoalesced"},
                     coalesced = {"coalesced", "--method coalesced"}, shared = {"shared", "--method shared"},
                     packed = {"packed default", ""}, cpu = {"CPU", "", ON_CPU};
static const char *const WITH_START_UP = "packed, with start-up";

typedef struct {
    Panel *kernels, *trips;
    int64_t size;
} Panels;

static Status set_image(Bench *bench, int64_t side, SampleType type, Error *error) {
    bool enlarges = strcmp(bench->study, "enlarge") == 0;
    char op[96];
    snprintf(op, sizeof op, "init %" PRId64 "x%" PRId64 " --value 7", side, side);
    Shape shape = picture_shape(side >> enlarges, side >> enlarges, 1, 255);
    shape.type = type;
    TRY(race_set_input(bench, shape, error));
    return race_set_op(bench,
                       enlarges                            ? "enlarge 2"
                       : strcmp(bench->study, "init") == 0 ? op
                                                           : "reflect -v",
                       error);
}

static Status race_both_ways(Bench *bench, Entrant entrant, Panels panels, Error *error) {
    TRY(race(bench, entrant, panels.kernels, panels.size, error));
    entrant.venue = ON_GPU_AS_TRIP;
    return race(bench, entrant, panels.trips, panels.size, error);
}

static Status race_size(Bench *bench, int64_t side, Panels panels, Error *error) {
    if (bench->gpu) TRY(set_image(bench, side, SAMPLE_I32, error));
    TRY(race_both_ways(bench, uncoalesced, panels, error));
    TRY(race_both_ways(bench, coalesced, panels, error));
    if (strcmp(bench->study, "reflect") == 0) TRY(race_both_ways(bench, shared, panels, error));
    TRY(set_image(bench, side, SAMPLE_U8, error));
    TRY(race_both_ways(bench, packed, panels, error));
    TRY(race(bench, cpu, panels.kernels, panels.size, error));
    if (!bench->gpu) return STATUS_OK;

    Panel *trips = panels.trips;
    Row trip = trips->rows[trips->count - 1];
    double start_up = bench->start_up_ms;
    trips->rows[trips->count++] = (Row){
        WITH_START_UP, panels.size, .on_gpu = true, .bytes = trip.bytes,
        .time = {trip.time.median + start_up, trip.time.fastest + start_up, trip.time.slowest + start_up}};
    trips->rows[trips->count++] = panels.kernels->rows[panels.kernels->count - 1];
    return STATUS_OK;
}

/* The size from which `method` always beats the CPU, whose row ends each size. */
static void remark_on_crossover(Panel *panel, const char *method, const char *subject) {
    int64_t from = 0;
    double gpu_ms = 0;
    for (const Row *row = panel->rows; row < panel->rows + panel->count; row++) {
        if (row->method == method) gpu_ms = row->time.median;
        if (!row->on_gpu) from = gpu_ms >= row->time.median ? 0 : from ? from : row->x;
    }
    size_t used = strlen(panel->remark);
    snprintf(panel->remark + used, sizeof panel->remark - used, "%s%s wins %s%s.", used ? " " : "", subject,
             from ? "from " : "at none of these sizes", from ? x_label(AXIS_BYTES, from).text : "");
}

Status study_move(Bench *bench, Error *error) {
    Panels panels = {add_panel(bench, AXIS_BYTES, "kernel alone; sizes at an int a sample"),
                     add_panel(bench, AXIS_BYTES, "with allocation and copies")};
    for (int64_t side = bench->max_length < 1 << 16 ? 16 : 256; side * side <= bench->max_length; side *= 2) {
        panels.size = side * side * (int64_t)sizeof(int32_t);
        TRY(race_size(bench, side, panels, error));
    }
    if (!bench->gpu) return STATUS_OK;
    remark_on_crossover(panels.kernels, packed.name, "The GPU");
    remark_on_crossover(panels.trips, packed.name, "The GPU");
    remark_on_crossover(panels.trips, WITH_START_UP, "With start-up, it");
    return STATUS_OK;
}
