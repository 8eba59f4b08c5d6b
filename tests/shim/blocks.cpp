// Runs a grid one block at a time. Each thread runs until it meets a barrier, and each warp as far as it can
// before the next starts, so a missing barrier shows as a wrong result. Odd blocks run their warps backwards.
#include "tests/shim/card.h"
#include "tests/shim/fiber.h"

dim3 threadIdx, blockIdx, blockDim, gridDim;
void *shim_dynamic_shared;

namespace {

constexpr unsigned WARP = 32, MAX_THREADS = 1024;

enum State { READY, AT_WARP_BARRIER, AT_BLOCK_BARRIER, DONE };

struct Thread {
    Fiber *fiber;
    State state;
    unsigned exchanges;
} threads[MAX_THREADS];

Fiber *scheduler = fiber_create(nullptr);
const ShimWork *kernel;
// Two sets, so that a fast lane cannot overwrite what a slow one has yet to read.
uint64_t offers[2][MAX_THREADS];

void pause(State state) {
    threads[threadIdx.x].state = state;
    fiber_switch(threads[threadIdx.x].fiber, scheduler);
}

void thread_main() {
    for (;;) {
        (*kernel)();
        pause(DONE);
    }
}

unsigned release(unsigned first, unsigned end, State waiting) {
    unsigned count = 0;
    for (unsigned t = first; t < end; t++) {
        if (threads[t].state != waiting) continue;
        threads[t].state = READY;
        count++;
    }
    return count;
}

void run_warp(unsigned first, unsigned end) {
    for (unsigned released = 1; released > 0;) {
        for (unsigned t = first; t < end; t++) {
            if (threads[t].state != READY) continue;
            threadIdx.x = t;
            fiber_switch(scheduler, threads[t].fiber);
        }
        released = release(first, end, AT_WARP_BARRIER);
        if (released != 0 && released != end - first)
            card_misused("only part of a warp reached a shuffle, a vote or __syncwarp");
    }
}

void run_block() {
    unsigned count = blockDim.x, warps = (count + WARP - 1) / WARP;
    for (unsigned t = 0; t < count; t++)
        threads[t] = {threads[t].fiber ? threads[t].fiber : fiber_create(thread_main), READY, 0};
    do {
        for (unsigned i = 0; i < warps; i++) {
            unsigned first = (blockIdx.x % 2 ? warps - 1 - i : i) * WARP;
            run_warp(first, min(first + WARP, count));
        }
    } while (release(0, count, AT_BLOCK_BARRIER) > 0);
}

} // namespace

void __syncthreads() {
    pause(AT_BLOCK_BARRIER);
}

int __syncthreads_count(int vote) {
    static bool votes[MAX_THREADS];
    votes[threadIdx.x] = vote != 0;
    __syncthreads();
    int count = 0;
    for (unsigned t = 0; t < blockDim.x; t++)
        count += votes[t] && threads[t].state != DONE;
    __syncthreads();
    return count;
}

void __syncwarp(unsigned) {
    pause(AT_WARP_BARRIER);
}

const uint64_t *shim_exchange(uint64_t offered) {
    uint64_t *set = offers[threads[threadIdx.x].exchanges++ % 2];
    set[threadIdx.x] = offered;
    __syncwarp();
    return set + size_t(threadIdx.x / WARP) * WARP;
}

cudaError_t shim_launch(const cudaLaunchConfig_t &config, ShimWork thread) {
    int shared_limit = 0;
    cudaDeviceGetAttribute(&shared_limit, cudaDevAttrMaxSharedMemoryPerBlockOptin, 0);
    if (config.gridDim.x == 0 || config.blockDim.x == 0 || config.blockDim.x > MAX_THREADS ||
        config.dynamicSmemBytes > size_t(shared_limit))
        return cudaErrorInvalidConfiguration;
    return shim_on_card(config.stream, [&] {
        if (posix_memalign(&shim_dynamic_shared, 256, config.dynamicSmemBytes) != 0) abort();
        memset(shim_dynamic_shared, 0xcd, config.dynamicSmemBytes);
        kernel = &thread;
        gridDim = config.gridDim;
        blockDim = config.blockDim;
        for (blockIdx.x = 0; blockIdx.x < gridDim.x; blockIdx.x++)
            run_block();
        free(shim_dynamic_shared);
    });
}
