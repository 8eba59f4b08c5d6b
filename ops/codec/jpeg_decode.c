#include "ops/codec/jpeg_decode.h"

static Status decline(const char *reason, Error *error) {
    error_set(error, "the card's JPEG decoder declined the file: %s", reason);
    error->fault = FAULT_DECLINED;
    return STATUS_FAILED;
}

static Status plan(Stage *stage, Error *error) {
    const JpegDecodeParams *params = stage->params;
    int64_t size = image_bytes(&stage->in);
    if (size == 0 || size > JPEG_MAX_SCAN_BYTES) return decline("its data is empty or too long", error);
    const JpegDecodeComponent *luma = &params->components[0];
    stage->out = picture_shape(luma->width, luma->height, params->channels, 255);
    return STATUS_OK;
}

static Status finish(Stage *stage, int64_t verdict, Error *error) {
    if (verdict == JPEG_DECODED) return STATUS_OK;
    return decline(verdict == JPEG_EXTREME   ? "it has extreme coefficients"
                   : verdict == JPEG_DAMAGED ? "its data is damaged or irregular"
                                             : "its data is slow to synchronise",
                   error);
}

const Op jpeg_decode_op = {
    .name = "jpeg-decode",
    .summary = "Decode a baseline JPEG on the card",
    .kind = OP_WHOLE,
    .takes = TAKES_ARRAYS,
    .is_codec = true,
    .params_size = sizeof(JpegDecodeParams),
    .plan = plan,
    .finish = finish,
};
