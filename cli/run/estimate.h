/* The cost model behind --auto. Its constants come from a 16-core host with an H100. */
#pragma once

#include "ops/engine/plan.h"

#define CUDA_START_MS 200.
#define SERVER_START_MS .5

/* How much sooner a warm GPU would finish one image; negative if the CPU is quicker. */
double gpu_saving_ms(const Plan *plan, int threads, Isa isa, bool one_of_many);
