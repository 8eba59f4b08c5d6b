#include "formats/core/raster.h"

Status raster_open(Raster *raster, Decoder *decoder, int64_t stride, Error *error) {
    *raster = (Raster){input_position(decoder->input), stride};
    decoder->rows.any_order = decoder->input->seekable;
    return input_require(decoder->input, stride * decoder->rows.shape.height, error);
}

Status raster_read(const Raster *raster, const Decoder *decoder, RowRange rows, uint8_t *to, Error *error) {
    Input *input = decoder->input;
    size_t size = (size_t)(row_count(rows) * raster->stride);
    if (input->seekable)
        return input_read_at(input, raster->start + rows.first * raster->stride, to, size, error);
    return input_read(input, to, size) == size ? STATUS_OK : input_truncated(input, "the pixels", error);
}

Status raster_skip(const Raster *raster, const Decoder *decoder, Error *error) {
    Input *input = decoder->input;
    int64_t left = raster->start + raster->stride * decoder->rows.shape.height - input_position(input);
    return input_skip(input, left) == left ? STATUS_OK : input_truncated(input, "the pixels", error);
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    const RasterEncoder *encoder = (RasterEncoder *)writer;
    int64_t offset = encoder->raster.start + rows.first * encoder->raster.stride;
    return output_write_at(encoder->base.output, offset, data, size, error);
}

void raster_begin(RasterEncoder *encoder, int64_t stride) {
    Output *output = encoder->base.output;
    encoder->raster = (Raster){output_leave_gap(output, stride * encoder->base.shape.height), stride};
    encoder->base.rows.any_order = output->seekable;
    encoder->base.rows.write = write_rows;
}
