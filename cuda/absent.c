/* The CUDA back end of a build without nvcc. */
#include "cuda/backend.h"

static Status not_built(Error *error) {
    error_set(error, "this gpuimg was built without CUDA; install the CUDA toolkit and run 'make CUDA=1'");
    return STATUS_NO_GPU;
}

const char *cuda_build_description(void) {
    return NULL;
}

void cuda_prepare(int64_t images) {}

bool cuda_driver_is_present(void) {
    return false;
}

bool cuda_driver_is_likely(void) {
    return false;
}

bool cuda_card_is_exclusive(void) {
    return false;
}

void cuda_prepare_to_serve(void) {}

Status cuda_count_cards(int *count, Error *error) {
    *count = 0;
    return not_built(error);
}

Status cuda_check_card(int index, CudaCard *card, Error *error) {
    return not_built(error);
}

Status cuda_open_backend(Backend *backend, Error *error) {
    return not_built(error);
}

Status cuda_mandel_trip(const Stage *stage, RowRange rows, int32_t *counts, double ms[TRIP_PHASES],
                        Error *error) {
    return not_built(error);
}
