// Which launcher runs which op. NAME_op is launched by launch_NAME(), in NAME.cu.
#pragma once

#include "cuda/core/launch.cuh"

#define CUDA_OPS(X)                                                                                            \
    X(blur)                                                                                                    \
    X(compact)                                                                                                 \
    X(compare)                                                                                                 \
    X(composite)                                                                                               \
    X(crop)                                                                                                    \
    X(enlarge)                                                                                                 \
    X(flatten)                                                                                                 \
    X(fractal)                                                                                                 \
    X(gray)                                                                                                    \
    X(histogram)                                                                                               \
    X(init)                                                                                                    \
    X(lookup)                                                                                                  \
    X(mandel)                                                                                                  \
    X(median)                                                                                                  \
    X(morphology)                                                                                              \
    X(pad)                                                                                                     \
    X(reflect)                                                                                                 \
    X(resize)                                                                                                  \
    X(sauvola)                                                                                                 \
    X(scan)                                                                                                    \
    X(sort)                                                                                                    \
    X(stats)                                                                                                   \
    X(sum)                                                                                                     \
    X(transpose)

#define DECLARE_LAUNCHER(name)                                                                                 \
    extern "C" const Op name##_op;                                                                             \
    Status launch_##name(const Band *band, Error *error);
CUDA_OPS(DECLARE_LAUNCHER)

inline BandFunction launcher_for(const Op *op) {
#define MATCH_LAUNCHER(name)                                                                                   \
    if (op == &name##_op) return launch_##name;
    CUDA_OPS(MATCH_LAUNCHER)
    return nullptr;
}
