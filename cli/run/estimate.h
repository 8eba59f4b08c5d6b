/* The cost model behind --auto. Its constants come from 16-core hosts with an H100 and an H200. */
#pragma once

#include "ops/engine/plan.h"

#define CUDA_START_MS 200.
#define SERVER_START_MS .5
/* A command that would have saved less than this is no reason to occupy the card. */
#define WORTH_A_SERVER_MS 2.

/* The work that a device is wanted for. */
typedef struct {
    const Plan *plan;
    int64_t bytes_to_decode; /* of an input whose format the card can decode; else 0 */
    bool card_can_encode;    /* the result's format */
} Workload;

/* How much sooner a warm GPU would finish one image; negative if the CPU is quicker. */
double gpu_saving_ms(Workload work, int threads, Isa isa, bool one_of_many);
