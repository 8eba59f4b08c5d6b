/* Our JPEG decoders, the kernels on the shim and the CPU's strips: whatever they accept, libjpeg-turbo must
 * decode alike and in silence. */
#include "cuda/backend.h"
#include "tests/fuzz/target.h"
#include "tests/sweeps/jpeg_decode/strips.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Backend backend;
    Trial trial;
    Error error;
    if (cuda_open_backend(&backend, &error) != STATUS_OK || trial_open(&trial, &backend, &error) != STATUS_OK)
        abort();
    if (trial_run(&trial, data, size, 1 << size % 4, &error) == OUTCOME_WRONG ||
        run_strips(data, size, 1 << size % 4, (int64_t)size / 4, &error) == OUTCOME_WRONG) {
        fprintf(stderr, "%s\n", error.cause);
        abort();
    }
    trial_close(&trial);
    return 0;
}
