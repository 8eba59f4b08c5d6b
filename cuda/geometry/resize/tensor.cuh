// resize of 8-bit gray and RGB on the tensor cores.
#pragma once

#include "cuda/core/launch.cuh"

// Leaves `*taken` false, and does nothing, for any other image and for a shrink too strong for shared memory.
Status launch_tensor_resize(const Band *band, bool *taken, Error *error);
