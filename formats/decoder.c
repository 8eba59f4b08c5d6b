#include "formats/decoder.h"

#include <stdlib.h>

#include "formats/encoding.h"
#include "formats/table.h"

static Status recognise(Input *input, const ReadFormat **format, Error *error) {
    TRY(undo_text_encoding(input, error));
    if (input_peek_byte(input) == INPUT_END) {
        TRY(input_status(input, error));
        return FAIL(error, "the input is empty (0 bytes)");
    }
    for (const ReadFormat *const *candidate = read_formats; *candidate; candidate++) {
        *format = *candidate;
        if ((*format)->recognise(input)) return STATUS_OK;
    }
    TRY(input_status(input, error));
    return FAIL(error, "not an image in a format that gpuimg reads; 'gpuimg --version' lists them");
}

Status decoder_open(Input *input, int64_t max_pixels, Decoder **decoder, Error *error) {
    const ReadFormat *format = NULL;
    TRY(recognise(input, &format, error));
    *decoder = calloc(1, format->state_size);
    if (!*decoder) return FAIL_MEMORY(error);
    **decoder =
        (Decoder){.format = format, .format_name = format->name, .input = input, .max_pixels = max_pixels};
    return STATUS_OK;
}

Status decoder_next_image(Decoder *decoder, bool *found, Error *error) {
    const ReadFormat *format = decoder->format;
    *found = decoder->images_found == 0;
    if (!*found && format->advance) TRY(format->advance(decoder, found, error));
    if (!*found) return input_status(decoder->input, error);
    decoder->images_found++;
    return format->open_image(decoder, error);
}

void decoder_close(Decoder *decoder) {
    if (decoder && decoder->format->close) decoder->format->close(decoder);
    free(decoder);
}

Status decoder_set_shape(Decoder *decoder, Shape shape, Error *error) {
    decoder->rows.shape = shape;
    return shape_check(&shape, decoder->max_pixels, error);
}
