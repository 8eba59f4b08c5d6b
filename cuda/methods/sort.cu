// Radix sort by splits. A split moves the keys with a 0 in one bit before those with a 1, keeping their order;
// splitting on every bit, from the lowest, sorts them.
#include "cuda/methods/methods.cuh"

static __device__ bool has_zero_at(const Keys &keys, int64_t i, int bit) {
    return (sort_rank(sample_bits(keys.in, i, keys.type), keys.type) >> bit & 1) == 0;
}

static __global__ void flag_zeros(Keys keys, int bit, int64_t *flags, int64_t length) {
    int64_t i = thread_index();
    if (i < length) flags[i] = i < keys.count && has_zero_at(keys, i, bit);
}

static __global__ void split(Keys keys, int bit, const int64_t *zeros_before) {
    int64_t i = thread_index(), last = keys.count - 1;
    if (i > last) return;
    int64_t zeros = zeros_before[last] + has_zero_at(keys, last, bit), ones_before = i - zeros_before[i];
    int64_t place = has_zero_at(keys, i, bit) ? zeros_before[i] : zeros + ones_before;
    put_sample_bits(keys.out, place, keys.type, sample_bits(keys.in, i, keys.type));
}

Status sort_by_splits(const Band *band, const Keys &keys, Error *error) {
    Launcher run(stream_of(band), static_cast<const SortParams *>(band->stage->params)->method, error);
    int64_t length = power_of_two_above(keys.count);
    TRY(buffer_reserve(band->scratch, length * int64_t(sizeof(int64_t)) + keys.count * sample_bytes(keys.type),
                       error));
    auto *flags = reinterpret_cast<int64_t *>(band->scratch->data);
    Keys step = keys;
    for (int bit = keys.first_bit; bit < keys.end_bit; bit++) {
        step.out = (keys.end_bit - bit) % 2 ? keys.out : flags + length;
        TRY(run(flag_zeros, length, step, bit, flags, length));
        TRY(blelloch_scan(run, flags, length, true));
        TRY(run(split, keys.count, step, bit, flags));
        step.in = step.out;
    }
    return STATUS_OK;
}
