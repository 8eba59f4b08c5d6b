#include "formats/text/text.h"
#include "ops/core/decimal.h"
#include "ops/core/samples.h"

static Status encode(const RowWriter *writer, RowRange rows, const uint8_t *samples, Bytes *text,
                     Error *error) {
    const Encoder *encoder = (const Encoder *)writer;
    const Shape *shape = &encoder->shape;
    int64_t a_line = shape->columns || encoder->format == &csv_writer ? row_samples(shape) : 1;
    for (int64_t i = 0, column = 0, count = row_count(rows) * row_samples(shape); i < count; i++) {
        if (shape->type == SAMPLE_F32) append_real(text, ((const float *)samples)[i], true);
        char *end = (char *)bytes_extend(text, MAX_INTEGER_DIGITS + 1);
        if (!end) return FAIL_MEMORY(error);
        if (shape->type != SAMPLE_F32) end = write_integer(end, integer_sample(samples, i, shape->type));
        if (++column == a_line) column = 0;
        *end++ = column == 0 ? '\n' : ',';
        text->size = (size_t)(end - (char *)text->data);
    }
    return STATUS_OK;
}

static Status begin_image(Encoder *encoder, Error *error) {
    encoder->rows.encode = encode;
    if (!encoder->shape.columns) return STATUS_OK;
    Bytes header = {0};
    bytes_printf(&header, "%s\n", encoder->shape.columns);
    return output_write_and_free(encoder->output, &header, error);
}

#define TEXT_FORMAT(extension)                                                                                 \
    {                                                                                                          \
        .name = (extension), .state_size = sizeof(Encoder), .holds_many = true, .holds_arrays = true,          \
        .is_text = true, .begin_image = begin_image                                                            \
    }

const WriteFormat text_writer = TEXT_FORMAT("txt"), csv_writer = TEXT_FORMAT("csv");
