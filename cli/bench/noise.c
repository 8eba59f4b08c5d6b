#include "cli/bench/noise.h"

void fill_noise(const Shape *shape, uint64_t seed, void *samples) {
    for (int64_t i = 0, count = row_samples(shape) * shape->height; i < count; i++) {
        uint64_t bits = next_random(&seed);
        if (shape->type == SAMPLE_F32)
            ((float *)samples)[i] = (float)(bits >> 40) * (255.f / (1 << 24));
        else if (shape->type == SAMPLE_I64)
            ((uint64_t *)samples)[i] = bits;
        else if (shape->type == SAMPLE_I32)
            ((uint32_t *)samples)[i] = (uint32_t)bits;
        else
            put_sample(samples, i, shape->type == SAMPLE_U16,
                       (uint32_t)((bits >> 32) * (shape->maxval + 1) >> 32));
    }
}
