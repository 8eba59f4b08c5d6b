#include "ops/codec/jpeg_encode.h"

/* The transform keeps a block's energy, so its coefficients cannot all be large. With the standard's Huffman
 * tables the worst block has 18 bits for each. Black and white noise at quality 100 takes 15, which leaves room
 * for stuffing; the spare bytes are for pictures too small for that to average out. */
enum { BYTES_A_BLOCK = 64 * 18 / 8, SPARE_BYTES = 1024 };

static Status plan(Stage *stage, Error *error) {
    const JpegEncodeParams *params = stage->params;
    const Shape *in = &stage->in;
    int64_t units = ceil_div(in->width, 8 * params->across) * ceil_div(in->height, 8 * params->down),
            blocks = units * (params->across * params->down + in->channels - 1);
    stage->out = list_shape(blocks * BYTES_A_BLOCK + SPARE_BYTES, SAMPLE_U8, 255);
    stage->is_late = true;
    return STATUS_OK;
}

static Status finish(Stage *stage, int64_t size, Error *error) {
    if (size > stage->out.height) {
        error_set(error, "the JPEG data outgrew its buffer on the card");
        error->fault = FAULT_DECLINED;
        return STATUS_FAILED;
    }
    stage->out.height = size;
    return STATUS_OK;
}

const Op jpeg_encode_op = {
    .name = "jpeg-encode",
    .summary = "Compress a picture into the scan of a baseline JPEG",
    .kind = OP_WHOLE,
    .is_codec = true,
    .params_size = sizeof(JpegEncodeParams),
    .plan = plan,
    .finish = finish,
};
