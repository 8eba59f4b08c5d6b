#include "ops/core/tally.h"

/* Neighbours are often equal, and would wait for each other on one counter. So each place in a run of
 * twelve, a multiple of every channel count, has counters of its own. */
enum { PLACES = 12, BEFORE_OVERFLOW = PLACES << 26 };

static int64_t tally_byte_runs(const uint8_t *samples, int64_t count, int channels, int64_t *counts) {
    uint32_t places[PLACES][256 + 8] = {{0}}; /* padded, or the places would share cache sets */
    int64_t end = min64(count, BEFORE_OVERFLOW) / PLACES * PLACES;
    for (int64_t i = 0; i < end; i += PLACES) {
#pragma GCC unroll 12
        for (int place = 0; place < PLACES; place++)
            places[place][samples[i + place]]++;
    }
    for (int place = 0; place < PLACES; place++)
        for (int value = 0; value < 256; value++)
            counts[place % channels * 256 + value] += places[place][value];
    return end;
}

void tally_samples(const void *samples, int64_t count, const Shape *shape, int64_t *counts) {
    bool wide = shape->type == SAMPLE_U16;
    int channels = shape->channels;
    int64_t done = 0, values = value_count(shape);
    while (!wide && count - done >= 4096)
        done += tally_byte_runs((const uint8_t *)samples + done, count - done, channels, counts);
    for (; done < count; done += channels)
        for (int c = 0; c < channels; c++)
            counts[c * values + get_sample(samples, done + c, wide)]++;
}
