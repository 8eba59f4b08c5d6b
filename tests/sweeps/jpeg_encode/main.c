/* Holds the card's JPEG encoder to libjpeg-turbo's bytes, over seeded pictures and settings. It prints TAP.
 *
 * usage: sweep-jpeg_encode [ROUNDS]   Each round tries other pictures; the default is 1. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bench/noise.h"
#include "cuda/backend.h"
#include "ops/engine/executor.h"
#include "ops/engine/memory_rows.h"
#include "tests/sweeps/jpeg_encode/trial.h"

enum { LONGEST_SIDE = 65500 }; /* that libjpeg-turbo takes */

static Executor executor = {.threads = 1};
static uint64_t random_state = 1;

static int random_below(int limit) {
    return (int)(next_random(&random_state) % (uint64_t)limit);
}

static Status compare_scans(const uint8_t *scan, int64_t size, const Bytes *expected, Error *error) {
    int64_t same = 0;
    while (same < min64(size, (int64_t)expected->size) && scan[same] == expected->data[same])
        same++;
    if (same == size && size == (int64_t)expected->size) return STATUS_OK;
    return FAIL(error, "%ld bytes in place of %zu, and the first %ld agree", size, expected->size, same);
}

static Status run_trial(const Trial *trial, Error *error) {
    Plan plan = {.shape = picture_shape(trial->width, trial->height, trial->channels, 255)};
    uint8_t *pixels = malloc((size_t)image_bytes(&plan.shape));
    if (!pixels) return FAIL_MEMORY(error);
    JpegEncodeParams params = {0};
    Bytes expected = {0};
    paint_picture(trial, pixels);
    compress_with_library(trial, pixels, &params, &expected);

    Buffer scan = {&host_memory};
    MemoryReader reader = memory_reader(plan.shape, pixels);
    MemoryWriter writer = memory_writer(&scan);
    Status status = plan_append(&plan, (Step){&jpeg_encode_op, &params}, error);
    if (status == STATUS_OK) status = executor_run(&executor, &plan, &reader.rows, &writer.rows, error);
    if (status == STATUS_OK) status = compare_scans(scan.data, plan.stages[0].out.height, &expected, error);
    plan_free(&plan);
    buffer_free(&scan);
    bytes_free(&expected);
    free(pixels);
    return status;
}

static bool passes(const Trial *trial) {
    Error error = {0};
    if (run_trial(trial, &error) == STATUS_OK) return true;
    printf("# %dx%d, content %d, quality %d, seed %lu: %s\n", trial->width, trial->height, trial->content,
           trial->quality, trial->seed, error.cause);
    return false;
}

/* The layout's channels and sampling, with all else at random. */
static Trial random_trial(Trial layout, int width, int height) {
    layout.width = width;
    layout.height = height;
    layout.content = (Content)random_below(CONTENTS);
    layout.quality = random_below(3) == 0 ? 0 : 1 + random_below(100);
    layout.seed = next_random(&random_state);
    return layout;
}

static bool every_edge(Trial layout) {
    bool passed = true;
    for (int width = 1; width <= 8 * layout.across + 1; width++) {
        for (int height = 1; height <= 8 * layout.down + 1; height++) {
            Trial trial = random_trial(layout, width + 16 * random_below(2), height + 16 * random_below(2));
            trial.content = NOISE;
            passed &= passes(&trial);
        }
    }
    return passed;
}

static bool every_quality(Trial layout) {
    bool passed = true;
    for (int quality = 1; quality <= 100; quality++) {
        Trial trial = random_trial(layout, 1 + random_below(120), 1 + random_below(120));
        trial.quality = quality;
        passed &= passes(&trial);
    }
    return passed;
}

/* The last tile gets from one unit to a full load. */
static bool every_length(Trial layout) {
    bool passed = true;
    for (int blocks = 1; blocks <= 200; blocks++) {
        Trial trial = random_trial(layout, 8 * blocks, 1 + random_below(8));
        passed &= passes(&trial);
    }
    return passed;
}

/* Quality 100 gives the largest coefficients and the most bytes. None of these may be declined. */
static bool every_content(Trial layout) {
    bool passed = true;
    for (int i = 0; i < 5 * CONTENTS; i++) {
        Trial trial = random_trial(layout, 100 + random_below(150), 100 + random_below(50));
        trial.content = (Content)(i % CONTENTS);
        trial.quality = 100;
        passed &= passes(&trial);
    }
    return passed;
}

/* Only on a real card do tiles run side by side and wait for each other, so it gets many more of them. */
static bool large_pictures(Trial layout) {
    int side = strstr(executor.backend->name, "shim") ? 400 : 3000;
    Trial wide = random_trial(layout, LONGEST_SIDE, 3), tall = random_trial(layout, 3, LONGEST_SIDE),
          large = random_trial(layout, side + random_below(side), side + random_below(side));
    return passes(&wide) && passes(&tall) && passes(&large);
}

/* Wasteful tables are coded rightly while the result fits, and declined once it does not. */
static bool long_codes(Trial layout) {
    Trial trial = random_trial(layout, 200, 200);
    trial.long_codes = true;
    trial.content = SMOOTH;
    if (!passes(&trial)) return false;
    trial.content = SATURATED;
    trial.quality = 100;
    Error error = {0};
    return run_trial(&trial, &error) != STATUS_OK && error.fault == FAULT_DECLINED;
}

static const struct {
    const char *name;
    Trial trial;
} layouts[] = {{"gray", {.channels = 1, .across = 1, .down = 1}},
               {"4:4:4", {.channels = 3, .across = 1, .down = 1}},
               {"4:2:2", {.channels = 3, .across = 2, .down = 1}},
               {"4:2:0", {.channels = 3, .across = 2, .down = 2}}};

static const struct {
    const char *name;
    bool (*run)(Trial layout);
} sweeps[] = {{"every edge", every_edge},         {"every quality", every_quality},
              {"every length", every_length},     {"every content", every_content},
              {"large pictures", large_pictures}, {"long codes", long_codes}};

int main(int argc, char **argv) {
    static Backend backend;
    Error error;
    cuda_prepare(1);
    if (cuda_open_backend(&backend, &error) != STATUS_OK) {
        printf("ok 1 - JPEG encoding # SKIP %s\n1..1\n", error.cause);
        return 0;
    }
    executor.backend = &backend;
    int count = 0, failures = 0;
    for (long round = argc > 1 ? strtol(argv[1], NULL, 10) : 1; round > 0; round--) {
        for (size_t layout = 0; layout < COUNT_OF(layouts); layout++) {
            for (size_t sweep = 0; sweep < COUNT_OF(sweeps); sweep++) {
                bool passed = sweeps[sweep].run(layouts[layout].trial);
                failures += !passed;
                printf("%s %d - %s, %s [%s]\n", passed ? "ok" : "not ok", ++count, layouts[layout].name,
                       sweeps[sweep].name, backend.name);
            }
        }
    }
    printf("1..%d\n", count);
    executor_close(&executor);
    return failures > 0 || count == 0;
}
