/* Several images become one array, whose first axis counts them. */
#include <inttypes.h>

#include "formats/core/int16.h"
#include "formats/core/raster.h"
#include "formats/io/byte_order.h"
#include "formats/npy/npy.h"

/* Every header fits this size, so one that counts the images can later take the first one's place. */
enum { PREAMBLE_SIZE = NPY_MAGIC_SIZE + 4, HEADER_SIZE = 128 };

typedef struct {
    RasterEncoder raster;
    Shape first;
} NpyEncoder;

static Status write_header(const Encoder *encoder, Error *error) {
    static const char kinds[] = {
        [SAMPLE_U8] = 'u', [SAMPLE_U16] = 'u', [SAMPLE_I32] = 'i', [SAMPLE_I64] = 'i', [SAMPLE_F32] = 'f'};
    const Shape *shape = &encoder->shape;
    const char *order = shape->type == SAMPLE_U8 ? "|" : HOST_IS_BIG_ENDIAN ? ">" : "<";
    Bytes header = {0};
    bytes_append(&header, NPY_MAGIC "\1\0", NPY_MAGIC_SIZE + 2);
    bytes_append(&header, (uint8_t[]){HEADER_SIZE - PREAMBLE_SIZE, 0}, 2);
    bytes_printf(&header, "{'descr': '%s%c%d', 'fortran_order': False, 'shape': (", order, kinds[shape->type],
                 stored_sample_bytes(shape));
    if (encoder->images_begun > 1) bytes_printf(&header, "%" PRId64 ", ", encoder->images_begun);
    bytes_printf(&header, "%" PRId64 ",", shape->height);
    if (!shape->is_list || shape->columns) bytes_printf(&header, " %" PRId64, shape->width);
    if (shape->channels > 1) bytes_printf(&header, ", %d", shape->channels);
    bytes_printf(&header, "), }");
    bytes_printf(&header, "%*s", (int)(HEADER_SIZE - header.size), "\n");
    Status status = bytes_status(&header, error);
    if (status == STATUS_OK) status = output_write_at(encoder->output, 0, header.data, header.size, error);
    bytes_free(&header);
    return status;
}

static Status encode_int16(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                           Error *error) {
    int64_t count = row_count(rows) * row_samples(&((const Encoder *)writer)->shape);
    uint8_t *narrow = bytes_extend(encoded, (size_t)count * sizeof(int16_t));
    return narrow ? narrow_to_int16(pixels, count, narrow, error) : FAIL_MEMORY(error);
}

static Status check_next_plane(const Encoder *encoder, const Shape *first, Error *error) {
    const Shape *shape = &encoder->shape;
    if (!encoder->output->seekable)
        return FAIL(error,
                    "it has several images, and an npy of them cannot go to a stream; name a file, with %%d "
                    "for one each, or give --format tiff or pnm");
    if (shape->width == first->width && shape->height == first->height && shape->channels == first->channels &&
        shape->is_list == first->is_list && shape->type == first->type &&
        holds_int16(shape) == holds_int16(first))
        return STATUS_OK;
    return FAIL(error,
                "image %" PRId64 " differs from the first in size, channels or type, so one npy cannot hold "
                "both; put %%d in the output's name to number them, or give --format tiff",
                encoder->images_begun - 1);
}

static Status begin_image(Encoder *base, Error *error) {
    NpyEncoder *encoder = (NpyEncoder *)base;
    const Shape *shape = &base->shape;
    if (base->images_begun == 1) {
        encoder->first = *shape;
        output_leave_gap(base->output, HEADER_SIZE);
        TRY(write_header(base, error));
    } else {
        TRY(check_next_plane(base, &encoder->first, error));
    }
    encoder_note_rescaling(base);
    if (holds_int16(shape)) base->rows.encode = encode_int16;
    raster_begin(&encoder->raster, row_samples(shape) * stored_sample_bytes(shape));
    return STATUS_OK;
}

static Status finish(Encoder *encoder, Error *error) {
    return encoder->images_begun > 1 ? write_header(encoder, error) : STATUS_OK;
}

static FitShape choose_fit(const FormatOptions *options) {
    return format_options_have(options, "unscaled") ? NULL : fit_full_range;
}

const WriteFormat npy_writer = {
    .name = "npy",
    .state_size = sizeof(NpyEncoder),
    .holds_many = true,
    .holds_arrays = true,
    .fit = fit_full_range,
    .choose_fit = choose_fit,
    .options = (const Option[]){UNSCALED_OPTION(0), {0}},
    .params_size = sizeof(bool),
    .begin_image = begin_image,
    .finish = finish,
};
