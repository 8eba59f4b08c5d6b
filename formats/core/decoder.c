#include "formats/core/decoder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Deflate cannot pass 8,256 one-bit pixels a byte, so no valid PNG is refused. */
enum { PIXELS_ALWAYS_BELIEVED = 1 << 27, MAX_PIXELS_A_BYTE = 10000 };
/* A screen recording changes few pixels from frame to frame, so frames up to 4K count for a tenth. */
enum { LARGEST_SCREEN = 4096 * 2160, SCREEN_DISCOUNT = 10 };

Status decoder_open_as(const ReadFormat *format, Input *input, DecodeLimits limits, Decoder **decoder,
                       Error *error) {
    *decoder = calloc(1, format->state_size);
    if (!*decoder) return FAIL_MEMORY(error);
    **decoder = (Decoder){.format = format, .format_name = format->name, .input = input, .limits = limits};
    return STATUS_OK;
}

Status decoder_next_image(Decoder *decoder, bool *found, Error *error) {
    const ReadFormat *format = decoder->format;
    *found = decoder->images_found == 0;
    if (!*found && format->advance) TRY(format->advance(decoder, found, error));
    if (!*found) return input_status(decoder->input, error);
    decoder->images_found++;
    decoder->earlier_pixels = decoder->counted_pixels;
    metadata_free(&decoder->metadata);
    decoder->stored = (StoredForm){0};
    decoder->held_bytes = 0;
    decoder->can_shrink = false;
    free(decoder->whole);
    decoder->whole = NULL;
    return format->open_image(decoder, error);
}

void decoder_close(Decoder *decoder) {
    if (!decoder) return;
    if (decoder->format->close) decoder->format->close(decoder);
    metadata_free(&decoder->metadata);
    free(decoder->whole);
    free(decoder);
}

Status decoder_shrink(Decoder *decoder, int eighths, Error *error) {
    return decoder->format->shrink(decoder, eighths, error);
}

Status decoder_allow_rewind(Decoder *decoder, Error *error) {
    return decoder->format->allow_rewind(decoder, error);
}

Status decoder_rewind(Decoder *decoder, Error *error) {
    return decoder->format->rewind(decoder, error);
}

Status decoder_warn(Decoder *decoder, Error *error, const char *format, ...) {
    char text[sizeof decoder->warning];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    if (decoder->limits.strict) return FAIL(error, "%s", text);
    if (!decoder->warning[0]) memcpy(decoder->warning, text, sizeof text);
    return STATUS_OK;
}

Status decoder_set_shape(Decoder *decoder, Shape shape, Error *error) {
    decoder->rows.shape = shape;
    return shape_check(&shape, decoder->limits.max_pixels, error);
}

Status decoder_set_compressed_shape(Decoder *decoder, Shape shape, Error *error) {
    TRY(decoder_set_shape(decoder, shape, error));
    if (decoder->limits.trust_size) return STATUS_OK;
    int64_t pixels = shape.width * shape.height;
    decoder->counted_pixels =
        decoder->earlier_pixels + (pixels <= LARGEST_SCREEN ? pixels / SCREEN_DISCOUNT : pixels);
    int64_t needed = decoder->counted_pixels / MAX_PIXELS_A_BYTE - input_position(decoder->input);
    uint8_t byte = 0;
    if (decoder->counted_pixels <= PIXELS_ALWAYS_BELIEVED || needed <= 0 ||
        input_peek_ahead(decoder->input, needed - 1, &byte, 1))
        return STATUS_OK;
    return FAIL(error,
                "the file is too small for %" PRId64 "x%" PRId64
                "%s: it exceeds the limit of %d pixels a byte, so it is truncated or a "
                "decompression bomb; to read it anyway, give --max-pixels",
                shape.width, shape.height, decoder->earlier_pixels ? " after its earlier images" : "",
                MAX_PIXELS_A_BYTE);
}

static Status read_from_whole(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    Decoder *decoder = (Decoder *)reader;
    if (rows.first == 0 && decoder->decode_whole) TRY(decoder->decode_whole(decoder, error));
    memcpy(pixels, decoder->whole + rows.first * row_bytes(&reader->shape),
           (size_t)rows_bytes(&reader->shape, rows));
    return STATUS_OK;
}

void decoder_read_whole(Decoder *decoder, Status (*decode)(Decoder *decoder, Error *error)) {
    decoder->decode_whole = decode;
    decoder->rows.read = read_from_whole;
    decoder->rows.any_order = false;
    decoder->held_bytes += image_bytes(&decoder->rows.shape);
}

Status decoder_allocate_whole(Decoder *decoder, Error *error) {
    decoder->whole = malloc((size_t)image_bytes(&decoder->rows.shape));
    return decoder->whole ? STATUS_OK : FAIL_MEMORY(error);
}
