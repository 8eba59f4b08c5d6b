#include "cli/run/estimate.h"

#include <math.h>

#include "ops/core/samples.h"

static const double COPY_NS_A_SAMPLE = .1, BUS_NS_A_BYTE = .03, LAUNCH_NS = 2e5, CORES_A_GPU_IS_WORTH = 300;

double gpu_saving_ms(const Plan *plan, int threads, Isa isa, bool one_of_many) {
    /* An op's cost is for a core to itself; with every thread busy, each has about half of one. */
    static const double slowdown[ISA_COUNT] = {7.5, 2.6, 1.9};
    if (plan->count == 0) return 0;
    double core_ns = 0;
    for (const Stage *stage = plan->stages; stage < plan->stages + plan->count; stage++) {
        double samples = (double)max64(image_samples(&stage->in), image_samples(&stage->out));
        core_ns += samples * (stage->op->cpu_cost ? stage->op->cpu_cost(stage) : COPY_NS_A_SAMPLE);
    }
    bool reduces = plan->stages[plan->count - 1].op->kind == OP_REDUCTION;
    double bytes = (double)(image_bytes(&plan->stages[0].in) + (reduces ? 0 : image_bytes(&plan->shape)));
    /* A small image has too few bands to keep every core busy. */
    double cores = one_of_many ? threads : fmin(threads, 1 + core_ns / 5e5);
    return (core_ns * slowdown[isa] / cores - core_ns / CORES_A_GPU_IS_WORTH - bytes * BUS_NS_A_BYTE -
            LAUNCH_NS) /
           1e6;
}
