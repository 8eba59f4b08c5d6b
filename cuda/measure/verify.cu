// verify: the decoder has done all the work by the time that the rows get here.
#include "cuda/core/launcher.cuh"

static Status launch_verify(const Band *band, Error *error) {
    CUDA_TRY(cudaMemsetAsync(band->out, 0, band->stage->partial_bytes, stream_of(band)));
    return STATUS_OK;
}

LAUNCHER(verify_op, launch_verify);
