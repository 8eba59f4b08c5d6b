#pragma once

#include "ops/engine/method.h"
#include "ops/engine/op.h"

enum {
    SCAN_DEFAULT,
    SCAN_NAIVE,
    SCAN_BLELLOCH,
    SCAN_BLELLOCH_ACTIVE,
    SCAN_SHARED,
    SCAN_SHARED_PADDED,
    SCAN_THRUST
};

typedef struct {
    bool inclusive;
    Method method;
} ScanParams;

/* Its note is non-zero if a sum in the result does not fit 64 bits. */
extern const Op scan_op;

SHARED_FN int64_t wrapping_add(int64_t a, int64_t b) {
    return (int64_t)((uint64_t)a + (uint64_t)b);
}

SHARED_FN bool add_overflows(int64_t a, int64_t b) {
    return ((a ^ wrapping_add(a, b)) & (b ^ wrapping_add(a, b))) < 0;
}
