#include <math.h>

#include "formats/jpeg/jpeg.h"
#include "formats/jpeg/jpeg_errors.h"

enum { WRITE_BYTES = 64 << 10 };

typedef struct {
    Encoder base;
    struct jpeg_compress_struct jpeg;
    JpegErrors errors;
    struct jpeg_destination_mgr destination;
    JOCTET buffer[WRITE_BYTES];
} JpegEncoder;

static void start_buffer(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = ((JpegEncoder *)jpeg->client_data)->buffer;
    jpeg->dest->free_in_buffer = WRITE_BYTES;
}

static void flush(j_compress_ptr jpeg, size_t size) {
    JpegEncoder *encoder = jpeg->client_data;
    if (output_write(encoder->base.output, encoder->buffer, size, encoder->errors.error) != STATUS_OK)
        longjmp(encoder->errors.escape, 1);
    start_buffer(jpeg);
}

static boolean flush_full_buffer(j_compress_ptr jpeg) {
    flush(jpeg, WRITE_BYTES);
    return TRUE;
}

static void flush_rest(j_compress_ptr jpeg) {
    flush(jpeg, WRITE_BYTES - jpeg->dest->free_in_buffer);
}

static void encode_rows(JpegEncoder *encoder, RowRange rows, const uint8_t *pixels) {
    for (int64_t i = 0; i < row_count(rows); i++) {
        JSAMPROW row = (JSAMPROW)pixels + i * row_bytes(&encoder->base.shape);
        jpeg_write_scanlines(&encoder->jpeg, &row, 1);
    }
    if (rows.end == encoder->base.shape.height) jpeg_finish_compress(&encoder->jpeg);
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *pixels, size_t size, Error *error) {
    JpegEncoder *encoder = (JpegEncoder *)writer;
    JPEG_CATCH(&encoder->errors, error);
    encode_rows(encoder, rows, pixels);
    return STATUS_OK;
}

typedef struct {
    int64_t quality;
} JpegParams;

static const Option options[] = {
    {"quality", 0, "Q", parse_integer, offsetof(JpegParams, quality), 1, 100, .help = "1 to 100 (default 90)"},
    {0},
};

static void write_header(JpegEncoder *encoder) {
    struct jpeg_compress_struct *jpeg = &encoder->jpeg;
    const Shape *shape = &encoder->base.shape;
    const Metadata *metadata = &encoder->base.metadata;
    int quality = (int)((const JpegParams *)encoder->base.params)->quality;
    jpeg_create_compress(jpeg);
    encoder->destination = (struct jpeg_destination_mgr){NULL, 0, start_buffer, flush_full_buffer, flush_rest};
    jpeg->dest = &encoder->destination;
    jpeg->image_width = (JDIMENSION)shape->width;
    jpeg->image_height = (JDIMENSION)shape->height;
    jpeg->input_components = shape->channels;
    jpeg->in_color_space = shape->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, quality, TRUE);
    if (quality >= JPEG_FULL_CHROMA_QUALITY)
        jpeg->comp_info[0].h_samp_factor = jpeg->comp_info[0].v_samp_factor = 1;
    if (jpeg_holds_resolution(metadata)) {
        jpeg->density_unit = 1;
        jpeg->X_density = (UINT16)lround(metadata->x_dpi);
        jpeg->Y_density = (UINT16)lround(metadata->y_dpi);
    }
    jpeg_start_compress(jpeg, TRUE);
    if (jpeg_holds_profile(metadata))
        jpeg_write_icc_profile(jpeg, metadata->icc.data, (unsigned)metadata->icc.size);
}

static Status begin_image(Encoder *base, Error *error) {
    JpegEncoder *encoder = (JpegEncoder *)base;
    base->rows.write = write_rows;
    base->rows.compresses = true;
    encoder->jpeg.err = jpeg_errors_open(&encoder->errors);
    encoder->jpeg.client_data = encoder;
    JPEG_CATCH(&encoder->errors, error);
    write_header(encoder);
    return STATUS_OK;
}

static void close_encoder(Encoder *base) {
    jpeg_destroy_compress(&((JpegEncoder *)base)->jpeg);
}

static Shape fit(Shape picture) {
    return picture_shape(picture.width, picture.height, color_channels(&picture), 255);
}

const WriteFormat jpeg_writer = {
    .name = "jpeg",
    .alias = "jpg",
    .state_size = sizeof(JpegEncoder),
    .max_side = JPEG_MAX_DIMENSION,
    .fit = fit,
    .options = options,
    .params_size = sizeof(JpegParams),
    .defaults = &(const JpegParams){.quality = 90},
    .begin_image = begin_image,
    .close = close_encoder,
};
