#include "formats/core/canvas.h"

#include <string.h>

#include "formats/core/exif.h"

Status canvas_view_file(CanvasDecoder *decoder, FileView *file, Error *error) {
    file->size = (int64_t)input_peek(decoder->base.input, SIZE_MAX, &file->data);
    return input_status(decoder->base.input, error);
}

/* Gray is the first of three equal channels. A damaged file may leave samples above maxval, which no op
 * expects. */
static inline void pick_channels(const uint8_t *from, int from_channels, const Shape *shape, bool wide,
                                 uint8_t *to) {
    int channels = shape->channels, colors = color_channels(shape);
    int64_t width = shape->width, maxval = shape->maxval;
    for (int c = 0; c < channels; c++) {
        int source = c < colors ? c : from_channels - 1;
        for (int64_t x = 0; x < width; x++)
            put_sample(to, x * channels + c, wide,
                       (uint32_t)min64(get_sample(from, x * from_channels + source, wide), maxval));
    }
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    CanvasDecoder *decoder = (CanvasDecoder *)reader;
    const Shape *shape = &reader->shape;
    if (rows.first == 0 && decoder->draw) TRY(decoder->draw(decoder, error));
    for (int64_t y = rows.first; y < rows.end; y++, pixels += row_bytes(shape)) {
        const uint8_t *row = decoder->pixels + y * decoder->stride;
        if (shape->type == SAMPLE_U16)
            pick_channels(row, decoder->channels, shape, true, pixels);
        else if (decoder->channels != shape->channels)
            pick_channels(row, decoder->channels, shape, false, pixels);
        else
            memcpy(pixels, row, (size_t)row_bytes(shape));
    }
    return STATUS_OK;
}

void canvas_draw_later(CanvasDecoder *decoder, Status (*draw)(CanvasDecoder *decoder, Error *error),
                       int copies) {
    Decoder *base = &decoder->base;
    decoder->draw = draw;
    base->rows.read = read_rows;
    base->held_bytes = (int64_t)base->input->buffer.size + copies * image_bytes(&base->rows.shape);
}

void canvas_show_screen(CanvasDecoder *decoder, const uint8_t *screen, int copies) {
    Shape *shape = &decoder->base.rows.shape;
    decoder->pixels = screen;
    decoder->channels = shape->channels = 4;
    decoder->stride = row_bytes(shape);
    canvas_draw_later(decoder, NULL, copies);
    for (int64_t i = 3, size = image_bytes(shape); i < size && !decoder->has_shown_transparency; i += 4)
        decoder->has_shown_transparency = screen[i] != 255;
    if (!decoder->has_shown_transparency) shape->channels = 3;
}

void canvas_take_exif(Metadata *metadata, const uint8_t *data, size_t size) {
    enum { LONGEST_LABEL = 16, TIFF_HEADER_SIZE = 8 };
    for (size_t at = 0; at <= LONGEST_LABEL && at + TIFF_HEADER_SIZE <= size && !metadata->exif.size; at++) {
        if (memcmp(data + at, "II*\0", 4) != 0 && memcmp(data + at, "MM\0*", 4) != 0) continue;
        bytes_append(&metadata->exif, data + at, size - at);
        exif_read(data + at, size - at, metadata);
    }
}
