#include <png.h>

#include "formats/core/exif.h"
#include "formats/io/byte_order.h"
#include "formats/png/png.h"

typedef struct {
    Decoder base;
    png_structp png;
    png_infop info;
    Error *error;
    int passes;
    bool reached_end;
} PngDecoder;

/* Opens every function that calls libpng. */
#define PNG_CATCH(decoder, target)                                                                             \
    (decoder)->error = (target);                                                                               \
    if (setjmp(png_jmpbuf((decoder)->png)) != 0) return STATUS_FAILED

/* The rest of the signature is libpng's to check: it names the damage that a text-mode transfer does. */
static bool recognise(Input *input) {
    return input_starts_with(input, PNG_SIGNATURE, 4);
}

static void on_error(png_structp png, png_const_charp message) {
    error_set(((PngDecoder *)png_get_error_ptr(png))->error, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {}

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    PngDecoder *decoder = png_get_io_ptr(png);
    if (input_read(decoder->base.input, to, size) == size) return;
    input_truncated(decoder->base.input, "the PNG data", decoder->error);
    png_longjmp(png, 1);
}

static void decode_rows(PngDecoder *decoder, RowRange rows, uint8_t *pixels) {
    const Shape *shape = &decoder->base.rows.shape;
    if (rows.first == 0) png_read_update_info(decoder->png, decoder->info);
    for (int pass = 0; pass < decoder->passes; pass++)
        for (int64_t i = 0; i < row_count(rows); i++)
            png_read_row(decoder->png, pixels + i * row_bytes(shape), NULL);
    decoder->reached_end = rows.end == shape->height;
    if (decoder->reached_end) png_read_end(decoder->png, NULL);
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    PngDecoder *decoder = (PngDecoder *)reader;
    PNG_CATCH(decoder, error);
    decode_rows(decoder, rows, pixels);
    return STATUS_OK;
}

static Status decode_interlaced(Decoder *base, Error *error) {
    TRY(decoder_allocate_whole(base, error));
    return read_rows(&base->rows, all_rows(&base->rows.shape), base->whole, error);
}

static void read_metadata(PngDecoder *decoder) {
    Metadata *metadata = &decoder->base.metadata;
    png_uint_32 x = 0, y = 0, size = 0;
    int unit = 0, compression = 0;
    png_charp name = NULL;
    png_bytep bytes = NULL;
    if (png_get_pHYs(decoder->png, decoder->info, &x, &y, &unit) && unit == PNG_RESOLUTION_METER)
        metadata->x_dpi = x * METRES_PER_INCH, metadata->y_dpi = y * METRES_PER_INCH;
    if (png_get_iCCP(decoder->png, decoder->info, &name, &compression, &bytes, &size))
        bytes_append(&metadata->icc, bytes, size);
    if (png_get_eXIf_1(decoder->png, decoder->info, &size, &bytes)) exif_read(bytes, size, metadata);
}

static Status read_header(PngDecoder *decoder, Error *error) {
    PNG_CATCH(decoder, error);
    png_set_read_fn(decoder->png, decoder, read_bytes);
    png_set_user_limits(decoder->png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(decoder->png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    png_read_info(decoder->png, decoder->info);
    png_set_expand(decoder->png);
    if (!HOST_IS_BIG_ENDIAN) png_set_swap(decoder->png);
    decoder->passes = png_set_interlace_handling(decoder->png);
    read_metadata(decoder);
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    PngDecoder *decoder = (PngDecoder *)base;
    png_destroy_read_struct(&decoder->png, &decoder->info, NULL);
}

static Status open_image(Decoder *base, Error *error) {
    PngDecoder *decoder = (PngDecoder *)base;
    close_decoder(base);
    decoder->reached_end = false;
    decoder->error = error;
    png_structp png = decoder->png =
        png_create_read_struct(PNG_LIBPNG_VER_STRING, decoder, on_error, on_warning);
    png_infop info = decoder->info = png_create_info_struct(png);
    if (!info) return FAIL_MEMORY(error);
    TRY(read_header(decoder, error));

    int type = png_get_color_type(png, info);
    bool alpha = type & PNG_COLOR_MASK_ALPHA || png_get_valid(png, info, PNG_INFO_tRNS);
    base->rows.read = read_rows;
    if (decoder->passes > 1) decoder_read_whole(base, decode_interlaced);
    Shape shape = picture_shape(png_get_image_width(png, info), png_get_image_height(png, info),
                                (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + alpha,
                                png_get_bit_depth(png, info) == 16 ? 65535 : 255);
    return decoder_set_compressed_shape(base, shape, error);
}

/* ffmpeg's image2pipe sends one PNG after another. */
static Status advance(Decoder *base, bool *found, Error *error) {
    *found = ((PngDecoder *)base)->reached_end && recognise(base->input);
    return STATUS_OK;
}

const ReadFormat png_reader = {
    .name = "png",
    .state_size = sizeof(PngDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
