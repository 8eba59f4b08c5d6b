#include "formats/tiff/tiff_page.h"

#if HAVE_TIFF
#include <stdlib.h>
#include <string.h>

#include "ops/core/buffer.h"

typedef struct {
    Decoder base;
    TIFF *tiff;
    uint64_t position, size;
    bool read_past_end; /* libtiff forgives some short reads */
    TiffPage page;
    Buffer blocks; /* one row of strips or tiles, as stored */
    RowRange block_rows;
} TiffDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "II*\0", 4) || input_starts_with(input, "MM\0*", 4) ||
           input_starts_with(input, "II+\0", 4) || input_starts_with(input, "MM\0+", 4);
}

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t size) {
    TiffDecoder *decoder = handle;
    size_t count = decoder->position < decoder->size
                       ? input_peek_ahead(decoder->base.input, (int64_t)decoder->position, to, (size_t)size)
                       : 0;
    decoder->position += count;
    decoder->read_past_end |= count < (size_t)size;
    return (tmsize_t)count;
}

static toff_t seek(thandle_t handle, toff_t offset, int from) {
    TiffDecoder *decoder = handle;
    decoder->position = offset + (from == SEEK_CUR ? decoder->position : from == SEEK_END ? decoder->size : 0);
    return decoder->position;
}

static toff_t get_size(thandle_t handle) {
    return ((TiffDecoder *)handle)->size;
}

static int close_nothing(thandle_t handle) {
    return 0;
}

static Status checked(const TiffDecoder *decoder, bool succeeded, Error *error) {
    if (decoder->read_past_end) return input_truncated(decoder->base.input, "the TIFF data", error);
    return succeeded ? STATUS_OK : FAIL(error, "damaged or unusual TIFF: %s", libtiff_message());
}

static int64_t blocks_across(const TiffPage *page) {
    return ceil_div(page->shape.width, page->block_width);
}

static int plane_count(const TiffPage *page) {
    return page->planar ? page->samples : 1;
}

static uint8_t *block_at(const TiffDecoder *decoder, int plane, int64_t column) {
    const TiffPage *page = &decoder->page;
    return decoder->blocks.data +
           (plane * blocks_across(page) + column) * page->block_height * tiff_page_block_stride(page);
}

static Status load_blocks(TiffDecoder *decoder, int64_t y, Error *error) {
    const TiffPage *page = &decoder->page;
    int64_t across = blocks_across(page), down = ceil_div(page->shape.height, page->block_height),
            stride = tiff_page_block_stride(page);
    TRY(buffer_reserve(&decoder->blocks, plane_count(page) * across * page->block_height * stride, error));
    decoder->block_rows = (RowRange){y, min64(y + page->block_height, page->shape.height)};
    tmsize_t size = (page->tiled ? page->block_height : row_count(decoder->block_rows)) * stride;
    for (int plane = 0; plane < plane_count(page); plane++) {
        for (int64_t column = 0; column < across; column++) {
            uint32_t index = (uint32_t)((plane * down + y / page->block_height) * across + column);
            tmsize_t got = (page->tiled ? libtiff.ReadEncodedTile : libtiff.ReadEncodedStrip)(
                decoder->tiff, index, block_at(decoder, plane, column), size);
            TRY(checked(decoder, got == size, error));
        }
    }
    return STATUS_OK;
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)reader;
    const TiffPage *page = &decoder->page;
    for (int64_t y = rows.first; y < rows.end; y++, pixels += row_bytes(&page->shape)) {
        if (y == decoder->block_rows.end) TRY(load_blocks(decoder, y, error));
        for (int64_t column = 0, x = 0; x < page->shape.width; column++, x += page->block_width) {
            const uint8_t *planes[TIFF_MAX_SAMPLES];
            for (int plane = 0; plane < plane_count(page); plane++)
                planes[plane] = block_at(decoder, plane, column) +
                                (y - decoder->block_rows.first) * tiff_page_block_stride(page);
            tiff_page_convert(page, planes, min64(page->block_width, page->shape.width - x),
                              pixels + x * pixel_bytes(&page->shape));
        }
    }
    return STATUS_OK;
}

static Status decode_as_rgba(Decoder *base, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    const Shape *shape = &base->rows.shape;
    int64_t count = shape->width * shape->height;
    TRY(buffer_reserve(&decoder->blocks, count * 4, error));
    TRY(decoder_allocate_whole(base, error));
    uint32_t *packed = (uint32_t *)decoder->blocks.data;
    /* Asking for the stored orientation keeps the stored order. */
    TRY(checked(decoder,
                libtiff.ReadRGBAImageOriented(decoder->tiff, (uint32_t)shape->width, (uint32_t)shape->height,
                                              packed, base->metadata.orientation, 1),
                error));
    for (int64_t i = 0; i < 3 * count; i++)
        base->whole[i] = (uint8_t)(packed[i / 3] >> 8 * (i % 3));
    return STATUS_OK;
}

static void read_metadata(TIFF *tiff, Metadata *metadata) {
    uint16_t orientation = ORIENTATION_TOPLEFT, unit = RESUNIT_INCH;
    float x = 0, y = 0;
    uint32_t icc_size = 0;
    const void *icc = NULL;
    libtiff.GetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    libtiff.GetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    libtiff.GetField(tiff, TIFFTAG_XRESOLUTION, &x);
    libtiff.GetField(tiff, TIFFTAG_YRESOLUTION, &y);
    double per_inch = unit == RESUNIT_INCH ? 1 : unit == RESUNIT_CENTIMETER ? CM_PER_INCH : 0;
    *metadata = (Metadata){.x_dpi = x * per_inch, .y_dpi = y * per_inch, .orientation = orientation};
    if (libtiff.GetField(tiff, TIFFTAG_ICCPROFILE, &icc_size, &icc))
        bytes_append(&metadata->icc, icc, icc_size);
}

/* The cursor stays at the file's start, and libtiff reads ahead of it. A pipe is held in memory. */
static Status open_file(TiffDecoder *decoder, Error *error) {
    Input *input = decoder->base.input;
    const uint8_t *bytes = NULL;
    TRY(libtiff_load(error));
    decoder->blocks.memory = &host_memory;
    decoder->size =
        input->seekable ? (uint64_t)(input->size - input_position(input)) : input_peek(input, SIZE_MAX, &bytes);
    decoder->tiff = libtiff.ClientOpen("input", "rm", decoder, read_bytes, read_bytes, seek, close_nothing,
                                       get_size, NULL, NULL);
    return checked(decoder, decoder->tiff != NULL, error);
}

static Status open_image(Decoder *base, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    if (!decoder->tiff) TRY(open_file(decoder, error));
    TRY(tiff_page_describe(decoder->tiff, &decoder->page, error));
    read_metadata(decoder->tiff, &base->metadata);
    decoder->block_rows = (RowRange){0, 0};
    base->rows.read = read_rows;
    if (decoder->page.needs_rgba_reader) decoder_read_whole(base, decode_as_rgba);
    return decoder_set_compressed_shape(base, decoder->page.shape, error);
}

/* Previews and masks are not pages. */
static Status advance(Decoder *base, bool *found, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    while (!*found && !libtiff.LastDirectory(decoder->tiff)) {
        TRY(checked(decoder, libtiff.ReadDirectory(decoder->tiff), error));
        uint32_t kind = 0;
        libtiff.GetField(decoder->tiff, TIFFTAG_SUBFILETYPE, &kind);
        *found = !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
    }
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    if (decoder->tiff) libtiff.Cleanup(decoder->tiff);
    buffer_free(&decoder->blocks);
}

const ReadFormat tiff_reader = {
    .name = "tiff",
    .state_size = sizeof(TiffDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
#endif
