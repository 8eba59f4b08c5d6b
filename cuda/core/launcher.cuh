// Ties an op to the function that launches its kernels. Each op's .cu file ends with a LAUNCHER() line.
#pragma once

#include "cuda/core/launch.cuh"

// Each one adds itself to the list before main() starts.
struct OpLauncher {
    static inline const OpLauncher *first = nullptr;
    const Op *op;
    BandFunction function;
    const OpLauncher *next;

    OpLauncher(const Op *launched, BandFunction launching) noexcept
        : op(launched), function(launching), next(first) {
        first = this;
    }
};

#define LAUNCHER(op, function)                                                                                 \
    extern "C" const Op op;                                                                                    \
    static const OpLauncher op##_launcher(&(op), function)

// Returns null for an op that has no kernel.
inline BandFunction launcher_for(const Op *op) {
    for (const OpLauncher *launcher = OpLauncher::first; launcher; launcher = launcher->next)
        if (launcher->op == op) return launcher->function;
    return nullptr;
}
