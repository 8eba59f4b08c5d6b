/* Runs methods on one input. Each is checked against the CPU's default before it is timed. */
#pragma once

#include "cli/bench/results.h"

typedef enum { ON_GPU, ON_GPU_AS_TRIP, ON_CPU, ON_ONE_CORE, ON_ONE_CORE_SCALAR } Venue;

/* A trip starts and ends in host memory, and includes allocation. */
typedef struct {
    const char *name, *options;
    Venue venue;
} Entrant;

/* What the user has fixed, in place of a study's own values; 0 where nothing was given. */
typedef struct {
    int64_t view, iterations, block, bits;
} StudyChoices;

typedef struct Bench Bench;
struct Bench {
    const Backend *gpu; /* NULL to leave its rows out */
    Isa isa;
    int threads;
    bool quick;
    int64_t max_length;
    double start_up_ms;
    const char *study;
    StudyChoices chosen;
    char options[32]; /* the chosen --block and --bits, each after a space, for every op and title */
    Results results;

    char op[96];
    Shape shape;
    Buffer input, expected, actual;
    int64_t expected_bytes;
    /* Optional: judges `actual`, in place of a comparison of bytes. */
    Status (*judge)(const Bench *bench, Row *row, Error *error);
    double exact_sum; /* for the judge */
};

Panel *add_panel(Bench *bench, Axis axis, const char *format, ...) __attribute__((format(printf, 3, 4)));

/* Makes the input noise, for the caller to adjust. A picture op given int32 runs on an int for each sample. */
Status race_set_input(Bench *bench, Shape shape, Error *error);
/* Works out the expected result. */
Status race_set_op(Bench *bench, const char *op, Error *error);

/* Adds a row to the panel, unless the entrant needs a GPU and there is none. */
Status race(Bench *bench, Entrant entrant, Panel *panel, int64_t x, Error *error);
/* The same for a panel whose axis is named after an option, such as --block: `x` is given as its value. */
Status race_with_value(Bench *bench, Entrant entrant, Panel *panel, int64_t x, Error *error);
/* The list ends with a NULL name. */
Status race_all(Bench *bench, const Entrant *entrants, Panel *panel, int64_t x, Error *error);
