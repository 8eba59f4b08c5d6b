// crop: one read and one write of each byte that is kept.
#include "cuda/core/gather.cuh"
#include "cuda/core/launcher.cuh"

extern "C" {
#include "ops/geometry/crop.h"
}

static Status launch_crop(const Band *band, Error *error) {
    const Shape &in = band->stage->in;
    int64_t left = static_cast<const CropParams *>(band->stage->params)->kept.at.x * pixel_bytes(&in);
    return launch_gather(band, CopiedRows{{}, {band->in + left, int32_t(row_bytes(&in))}}, error);
}

LAUNCHER(crop_op, launch_crop);
