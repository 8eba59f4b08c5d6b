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

/* For a result of `side` by `side`. */
static Status set_image(Bench *bench, const char *op, int64_t side, SampleType type, Error *error) {
    bool enlarges = strcmp(bench->study, "enlarge") == 0;
    Shape shape = picture_shape(side >> enlarges, side >> enlarges, 1, 255);
    shape.type = type;
    TRY(race_set_input(bench, shape, error));
    char with_size[96];
    snprintf(with_size, sizeof with_size, "%s %" PRId64 "x%" PRId64, op, side, side);
    return race_set_op(bench, strcmp(bench->study, "init") == 0 ? with_size : op, error);
}

static Status race_both_ways(Bench *bench, Entrant entrant, Panels panels, Error *error) {
    TRY(race(bench, entrant, panels.kernels, panels.size, error));
    entrant.venue = ON_GPU_AS_TRIP;
    return race(bench, entrant, panels.trips, panels.size, error);
}

static Status race_size(Bench *bench, const char *op, int64_t side, Panels panels, Error *error) {
    if (bench->gpu) TRY(set_image(bench, op, side, SAMPLE_I32, error));
    TRY(race_both_ways(bench, uncoalesced, panels, error));
    TRY(race_both_ways(bench, coalesced, panels, error));
    if (strcmp(bench->study, "reflect") == 0) TRY(race_both_ways(bench, shared, panels, error));
    TRY(set_image(bench, op, side, SAMPLE_U8, error));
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

/* `direction` begins the panels' titles. */
static Status race_sizes(Bench *bench, const char *op, const char *direction, Error *error) {
    Panels panels = {add_panel(bench, AXIS_BYTES, "%skernel alone; sizes at an int a sample", direction),
                     add_panel(bench, AXIS_BYTES, "%swith allocation and copies", direction)};
    for (int64_t side = bench->max_length < 1 << 16 ? 16 : 256; side * side <= bench->max_length; side *= 2) {
        panels.size = side * side * (int64_t)sizeof(int32_t);
        TRY(race_size(bench, op, side, panels, error));
    }
    if (!bench->gpu) return STATUS_OK;
    remark_on_wins(panels.kernels, packed.name, "The packed default");
    remark_on_wins(panels.trips, packed.name, "The packed default");
    remark_on_wins(panels.trips, WITH_START_UP, "With start-up, it");
    return STATUS_OK;
}

Status study_reflect(Bench *bench, Error *error) {
    TRY(race_sizes(bench, "reflect -v", "left to right, ", error));
    return race_sizes(bench, "reflect -h", "top to bottom, ", error);
}

Status study_init(Bench *bench, Error *error) {
    return race_sizes(bench, "init --value 7", "", error);
}

Status study_enlarge(Bench *bench, Error *error) {
    return race_sizes(bench, "enlarge 2", "", error);
}
