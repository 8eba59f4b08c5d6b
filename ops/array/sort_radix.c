#include "ops/array/sort_radix.h"

#include <stdatomic.h>
#include <string.h>

#include "ops/core/parts.h"
#include "ops/core/pool.h"

enum { DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS, LINE_BYTES = 256 };

typedef struct {
    const void *from;
    void *to;
    SampleType type;
    int shift;
    uint8_t mask; /* of the digit at `shift`; the last one may be short */
    Parts parts;
    int64_t (*places)[DIGITS]; /* for each part: a digit's count, and then where its keys go */
    _Atomic uint64_t varying_bits;
} Radix;

ALWAYS_INLINE void find_varying_bits_of(Radix *radix, int part, SampleType type) {
    uint64_t first = sort_rank(sample_bits(radix->from, 0, type), type), varying = 0;
    for (int64_t i = part_start(radix->parts, part), end = part_start(radix->parts, part + 1); i < end; i++)
        varying |= first ^ sort_rank(sample_bits(radix->from, i, type), type);
    radix->varying_bits |= varying;
}

static void find_varying_bits(void *context, int part) {
    Radix *radix = context;
    WITH_SAMPLE_TYPE(radix->type, find_varying_bits_of, radix, part);
}

ALWAYS_INLINE void count_digits_of(const Radix *radix, int part, SampleType type) {
    int64_t counts[DIGITS] = {0};
    for (int64_t i = part_start(radix->parts, part), end = part_start(radix->parts, part + 1); i < end; i++)
        counts[(sort_rank(sample_bits(radix->from, i, type), type) >> radix->shift) & radix->mask]++;
    memcpy(radix->places[part], counts, sizeof counts);
}

static void count_digits(void *context, int part) {
    const Radix *radix = context;
    WITH_SAMPLE_TYPE(radix->type, count_digits_of, radix, part);
}

/* Keys gather in a short line for each digit, so that memory is written in runs and not one key at a time. */
ALWAYS_INLINE void scatter_of(const Radix *radix, int part, SampleType type) {
    const int size = sample_bytes(type), shift = radix->shift;
    const uint8_t mask = radix->mask;
    const void *from = radix->from;
    uint8_t *to = radix->to;
    _Alignas(64) uint8_t lines[DIGITS][LINE_BYTES];
    int filled[DIGITS] = {0};
    int64_t *places = radix->places[part];
    for (int64_t i = part_start(radix->parts, part), end = part_start(radix->parts, part + 1); i < end; i++) {
        uint64_t bits = sample_bits(from, i, type), digit = (sort_rank(bits, type) >> shift) & mask;
        int slot = filled[digit];
        filled[digit] = (slot + 1) & (LINE_BYTES / size - 1);
        put_sample_bits(lines[digit], slot, type, bits);
        if (slot < LINE_BYTES / size - 1) continue;
        memcpy(to + places[digit] * size, lines[digit], LINE_BYTES);
        places[digit] += LINE_BYTES / size;
        for (int ahead = 0; ahead < LINE_BYTES; ahead += 64)
            __builtin_prefetch(to + places[digit] * size + ahead, 1, 1);
    }
    for (int digit = 0; digit < DIGITS; digit++)
        memcpy(to + places[digit] * size, lines[digit], (size_t)filled[digit] * (size_t)size);
}

static void scatter(void *context, int part) {
    const Radix *radix = context;
    WITH_SAMPLE_TYPE(radix->type, scatter_of, radix, part);
}

static void sort_by_digit(Radix *radix) {
    pool_run(radix->parts.count, count_digits, radix);
    int64_t place = 0;
    for (int digit = 0; digit < DIGITS; digit++) {
        for (int part = 0; part < radix->parts.count; part++) {
            int64_t count = radix->places[part][digit];
            radix->places[part][digit] = place;
            place += count;
        }
    }
    pool_run(radix->parts.count, scatter, radix);
}

Status radix_sort(Keys keys, int threads, Buffer *scratch, Error *error) {
    Radix radix = {.from = keys.in, .type = keys.type, .parts = split_for_threads(keys.count, threads)};
    pool_run(radix.parts.count, find_varying_bits, &radix);
    int shifts[64 / DIGIT_BITS], passes = 0;
    for (int shift = keys.first_bit; shift < keys.end_bit; shift += DIGIT_BITS)
        if ((radix.varying_bits >> shift) % DIGITS != 0) shifts[passes++] = shift;

    int64_t size = keys.count * sample_bytes(keys.type);
    int64_t places_size = radix.parts.count * (int64_t)sizeof *radix.places;
    TRY(buffer_reserve(scratch, places_size + (passes > 1 ? size : 0), error));
    radix.places = (void *)scratch->data;
    if (passes == 0) memcpy(keys.out, keys.in, (size_t)size);
    for (int pass = 0; pass < passes; pass++) {
        radix.shift = shifts[pass];
        radix.mask = (uint8_t)((1 << min64(keys.end_bit - radix.shift, DIGIT_BITS)) - 1);
        radix.to = (passes - pass) % 2 ? keys.out : scratch->data + places_size;
        sort_by_digit(&radix);
        radix.from = radix.to;
    }
    return STATUS_OK;
}
