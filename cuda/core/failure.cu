#include "cuda/core/launch.cuh"

// After a fault in a kernel, CUDA refuses every call until the process ends. Asking is surer than a list of the
// codes that mean so.
static bool context_is_lost() {
    size_t available = 0, total = 0;
    cudaError_t code = cudaMemGetInfo(&available, &total);
    cudaGetLastError(); // or CUB would take the code for a failure of its own next launch
    return code != cudaSuccess && code != cudaErrorMemoryAllocation;
}

Fault cuda_fault(cudaError_t code) {
    if (context_is_lost()) return FAULT_DEVICE_LOST;
    return code == cudaErrorMemoryAllocation ? FAULT_CARD_FULL : FAULT_OTHER;
}

Status cuda_failure(cudaError_t code, const char *call, Error *error) {
    error_set(error, "CUDA failed: %s, in %s", cudaGetErrorString(code), call);
    error->fault = cuda_fault(code);
    return STATUS_FAILED;
}
