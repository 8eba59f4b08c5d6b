/* Times shipped kernels on the card. Each line of input is "WIDTH HEIGHT CHANNELS MAXVAL OP..."; each line of
 * output is its median milliseconds, the bytes that it must move, and a device copy's bytes per second.
 * A MAXVAL of 0 means float32. The input is noise, but a gray one with a MAXVAL of 1 is a mask of blobs. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cli/bench/chain.h"
#include "cli/bench/noise.h"
#include "cli/bench/timed_stage.h"
#include "cli/show/messages.h"
#include "cuda/backend.h"
#include "ops/engine/operand.h"

enum { RUNS = 9 };

/* Random heights on a grid, joined by slopes and cut at half height. */
static void fill_blobs(const Shape *shape, uint8_t *mask) {
    enum { CELL = 32 };
    for (int64_t y = 0; y < shape->height; y++) {
        for (int64_t left = 0; left < shape->width; left += CELL) {
            int64_t sides[2] = {0};
            for (int corner = 0; corner < 4; corner++) {
                uint64_t seed = (uint64_t)((y / CELL + corner / 2) << 32 | (left / CELL + corner % 2));
                sides[corner % 2] +=
                    (int64_t)(next_random(&seed) >> 56) * (corner / 2 ? y % CELL : CELL - y % CELL);
            }
            for (int64_t x = 0; x < min64(CELL, shape->width - left); x++)
                *mask++ = sides[0] * (CELL - x) + sides[1] * x > (int64_t)128 * CELL * CELL;
        }
    }
}

static Status load_noise(TimedStage *timed, Error *error) {
    static Buffer pixels = {.memory = &host_memory};
    static Shape filled;
    const Shape *in = &timed->band.stage->in;
    if (image_bytes(in) > image_bytes(&filled) || (image_bytes(in) > 0 && in->maxval != filled.maxval)) {
        TRY(buffer_reserve(&pixels, image_bytes(in), error));
        if (in->maxval == 1 && in->channels == 1)
            fill_blobs(in, pixels.data);
        else
            fill_noise(in, 1, pixels.data);
        filled = *in;
    }
    return timed_stage_upload(timed, pixels.data, error);
}

static Status time_stage(TimedStage *timed, Plan *plan, const Operand *given, Error *error) {
    TRY(timed_stage_prepare(timed, plan, error));
    const Stage *stage = &plan->stages[0];
    int64_t in = image_bytes(&stage->in), out = stage_out_bytes(stage, all_rows(&stage->out));
    /* A crop need not read what it drops, and no op reads more than it is given. */
    int64_t moved = out + (strcmp(stage->op->name, "crop") == 0 ? out : in);
    for (int64_t i = 0; given && i < given->count; i++)
        moved += image_bytes(&operand_image(given, i)->shape);
    double copy_rate = 0;
    Measurement time;
    TRY(load_noise(timed, error));
    TRY(timed_stage_run(timed, error));
    TRY(timed_stage_measure(timed, timed_stage_run, timed, RUNS, &time, error));
    TRY(timed_stage_copy_rate(timed, max64(in, image_bytes(&stage->out)), &copy_rate, error));
    printf("%.5f %" PRId64 " %.0f\n", time.median, moved, copy_rate);
    return STATUS_OK;
}

static Status time_line(TimedStage *timed, char *line, Error *error) {
    int64_t numbers[4];
    for (int i = 0; i < 4; i++)
        numbers[i] = strtoll(line, &line, 10);
    line[strcspn(line, "\n")] = '\0';
    Shape in = picture_shape(numbers[0], numbers[1], (int)numbers[2], (uint32_t)numbers[3]);
    if (in.maxval == 0) in.type = SAMPLE_F32;
    Chain chain;
    Status status = chain_open(&chain, line, &in, error);
    if (status == STATUS_OK) status = time_stage(timed, &chain.plan, chain.recipe.nodes[0].step.operand, error);
    chain_close(&chain);
    return status;
}

static Status time_lines(Error *error) {
    static Backend backend;
    static TimedStage timed;
    TRY(cuda_open_backend(&backend, error));
    TRY(timed_stage_open(&timed, &backend, 1, error));
    for (char line[512]; fgets(line, sizeof line, stdin);)
        TRY(time_line(&timed, line, error));
    return STATUS_OK;
}

int main(void) {
    Error error;
    Status status = time_lines(&error);
    if (status != STATUS_OK) print_error(&error);
    return (int)status;
}
