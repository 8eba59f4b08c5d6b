#include "ops/array/sum_floats.h"

#include <string.h>

#include "ops/core/pool.h"

typedef struct {
    const void *numbers;
    bool are_floats; /* else the doubles of an earlier round */
    int64_t count, chunks;
    int threads;
    double *sums;
} Round;

ALWAYS_INLINE void sum_chunk(const Round *round, int64_t chunk, bool are_floats) {
    double lanes[FLOAT_LANES] = {0};
    const float *floats = round->numbers;
    const double *doubles = round->numbers;
    int64_t end = min64((chunk + 1) * FLOAT_CHUNK, round->count);
    for (int64_t row = chunk * FLOAT_CHUNK; row < end; row += FLOAT_LANES)
        for (int64_t i = 0, width = min64(FLOAT_LANES, end - row); i < width; i++)
            lanes[i] += are_floats ? (double)floats[row + i] : doubles[row + i];
    for (int half = FLOAT_LANES / 2; half >= FLOAT_SUMS; half /= 2)
        for (int i = 0; i < half; i++)
            lanes[i] += lanes[half + i];
    memcpy(round->sums + chunk * FLOAT_SUMS, lanes, FLOAT_SUMS * sizeof *lanes);
}

static void sum_chunks(void *context, int thread) {
    const Round *round = context;
    int64_t end = round->chunks * (thread + 1) / round->threads;
    for (int64_t chunk = round->chunks * thread / round->threads; chunk < end; chunk++)
        WITH_CONSTANT(round->are_floats, sum_chunk, round, chunk);
}

Status sum_floats(const Band *band, double sums[FLOAT_SUMS], Error *error) {
    Round round = {.numbers = band->in, .are_floats = true, .count = band_in_samples(band)};
    TRY(buffer_reserve(band->scratch, float_sums_bytes(round.count), error));
    round.sums = (double *)band->scratch->data;
    for (;;) {
        round.chunks = max64(ceil_div(round.count, FLOAT_CHUNK), 1);
        round.threads = (int)min64(round.chunks, band->threads);
        pool_run(round.threads, sum_chunks, &round);
        if (round.chunks == 1) break;
        int64_t count = round.chunks * FLOAT_SUMS;
        round = (Round){.numbers = round.sums, .count = count, .sums = round.sums + count};
    }
    memcpy(sums, round.sums, FLOAT_SUMS * sizeof *sums);
    return STATUS_OK;
}
