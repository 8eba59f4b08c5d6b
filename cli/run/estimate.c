#include "cli/run/estimate.h"

#include <math.h>

#include "ops/core/samples.h"

static const double COPY_NS_A_SAMPLE = .1, BUS_NS_A_BYTE = .03, LAUNCH_NS = 2e5, CORES_A_GPU_IS_WORTH = 300;

/* JPEG on one busy core. The card's codec costs little but its launches and waits. */
static const double DECODE_NS_A_BYTE = 18, DECODE_NS_A_SAMPLE = 1, ENCODE_NS_A_SAMPLE = 2,
                    CODEC_LAUNCH_NS = 3e5;

static const Shape *first_shape(const Plan *plan) {
    return plan->count > 0 ? &plan->stages[0].in : &plan->shape;
}

/* An op's cost is for a core to itself, with the best instruction set. */
static double ops_core_ns(const Plan *plan) {
    double core_ns = 0;
    for (const Stage *stage = plan->stages; stage < plan->stages + plan->count; stage++) {
        double samples = (double)max64(image_samples(&stage->in), image_samples(&stage->out));
        core_ns += samples * (stage->op->cpu_cost ? stage->op->cpu_cost(stage) : COPY_NS_A_SAMPLE);
    }
    return core_ns;
}

/* Counts only the coding that the card would take over. */
static double codecs_core_ns(Workload work) {
    double core_ns = work.card_can_encode ? ENCODE_NS_A_SAMPLE * (double)image_samples(&work.plan->shape) : 0;
    if (work.bytes_to_decode > 0)
        core_ns += DECODE_NS_A_BYTE * (double)work.bytes_to_decode +
                   DECODE_NS_A_SAMPLE * (double)image_samples(first_shape(work.plan));
    return core_ns;
}

/* What it costs to get the image to the card and back. Where the card codes it, only the file's bytes travel.
 */
static double transport_ns(Workload work) {
    const Plan *plan = work.plan;
    bool decodes = work.bytes_to_decode > 0;
    bool reduces = plan->count > 0 && plan->stages[plan->count - 1].op->kind == OP_REDUCTION;
    int64_t bytes_up = decodes ? work.bytes_to_decode : image_bytes(first_shape(plan));
    int64_t bytes_down = reduces || work.card_can_encode ? 0 : image_bytes(&plan->shape);
    return (double)(bytes_up + bytes_down) * BUS_NS_A_BYTE + LAUNCH_NS +
           (decodes + work.card_can_encode) * CODEC_LAUNCH_NS;
}

double gpu_saving_ms(Workload work, int threads, Isa isa, bool one_of_many) {
    /* With every thread busy, each has about half of a core. */
    static const double slowdown[ISA_COUNT] = {7.5, 2.6, 1.9};
    double ops_ns = ops_core_ns(work.plan), codecs_ns = codecs_core_ns(work), core_ns = ops_ns + codecs_ns;
    /* A small image has too few bands to keep every core busy. */
    double op_cores = one_of_many ? threads : fmin(threads, 1 + ops_ns / 5e5);
    /* One JPEG spreads over cores far less well. */
    double codec_cores = one_of_many ? threads : fmin(threads, 1 + codecs_ns / 4e7);
    double cpu_ns = ops_ns * slowdown[isa] / op_cores + codecs_ns / codec_cores;
    /* A batch's images wait for the card side by side. */
    double waits_ns = transport_ns(work) / (one_of_many && codecs_ns > 0 ? threads : 1);
    return (cpu_ns - core_ns / CORES_A_GPU_IS_WORTH - waits_ns) / 1e6;
}
