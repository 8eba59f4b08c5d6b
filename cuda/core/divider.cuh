// Division by a number that is fixed for a launch, as a multiplication: the card has no integer divider.
#pragma once

#include "cuda/core/launch.cuh"

struct Quotient {
    uint32_t whole, rest;
};

// For divisors below 2^31 and quotients below 2^32.
struct Divider {
    uint32_t divisor;
    uint64_t reciprocal;

    explicit Divider(int64_t by) : divisor(uint32_t(by)), reciprocal(UINT64_MAX / uint64_t(by)) {}

    __device__ Quotient divide(uint64_t number) const {
        return corrected(uint32_t(number), uint32_t(__umul64hi(number, reciprocal)));
    }

    __device__ Quotient divide(uint32_t number) const {
        return corrected(number, __umulhi(number, uint32_t(reciprocal >> 32)));
    }

  private:
    // The estimate is right or one too small.
    __device__ Quotient corrected(uint32_t number, uint32_t estimate) const {
        uint32_t rest = number - estimate * divisor;
        return rest >= divisor ? Quotient{estimate + 1, rest - divisor} : Quotient{estimate, rest};
    }
};
