/* A thread pool that starts its threads when they are first needed. */
#pragma once

enum { MAX_THREADS = 1024 };

typedef void (*PoolTask)(void *context, int index);

/* Runs task(context, 0) to task(context, count - 1) and returns when all are done. The caller takes part,
 * and does them all if no thread can be had, so one task must never wait for another to start. */
void pool_run(int count, PoolTask task, void *context);

/* Like SIMD_CLONES in simd.h, for a band that is a whole image: each clone runs `name(band, share)` on the
 * pool, for `shares` shares. That is an expression of `band`. */
#define POOLED_SIMD_CLONE(target, clone, name, shares)                                                         \
    target static void clone##_task(void *band, int share) {                                                   \
        name(band, share);                                                                                     \
    }                                                                                                          \
    static Status clone(const Band *band, Error *error) {                                                      \
        pool_run((int)(shares), clone##_task, (void *)band);                                                   \
        return STATUS_OK;                                                                                      \
    }
#define POOLED_SIMD_CLONES(name, shares)                                                                       \
    POOLED_SIMD_CLONE(, name##_plain, name, shares)                                                            \
    POOLED_SIMD_CLONE(TARGET_AVX2, name##_avx2, name, shares)                                                  \
    POOLED_SIMD_CLONE(TARGET_AVX512, name##_avx512, name, shares)
