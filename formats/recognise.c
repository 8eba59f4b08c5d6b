#include "formats/recognise.h"

#include "formats/core/foreign.h"
#include "formats/io/encoding.h"
#include "formats/table.h"
#include "formats/text/text.h"

/* Text without a number is an empty list, but under a picture's name it is a failed download or copy. */
static Status refuse_empty(Input *input, bool allow_text, bool is_named_as_image, Error *error) {
    if (allow_text && !is_named_as_image) return STATUS_OK;
    bool is_empty = input_peek_byte(input) == INPUT_END;
    TRY(input_status(input, error));
    if (is_empty) return FAIL(error, "the input is empty (0 bytes)");
    return allow_text && text_is_blank(input) ? FAIL(error, "the input is empty but for white space")
                                              : STATUS_OK;
}

static Status recognise(Input *input, bool allow_text, const ReadFormat **format, Error *error) {
    bool is_named_as_image = is_image_extension(input->extension);
    TRY(undo_text_encoding(input, error));
    TRY(refuse_empty(input, allow_text, is_named_as_image, error));
    for (const ReadFormat *const *candidate = read_formats; *candidate; candidate++) {
        *format = *candidate;
        if ((*format)->recognise(input)) return STATUS_OK;
    }
    TRY(input_status(input, error));
    TRY(refuse_foreign(input, error));
    *format = &text_reader;
    if (allow_text && text_reader.recognise(input)) return STATUS_OK;
    return FAIL(error, "not an image in a format that gpuimg reads; 'gpuimg --version' lists them");
}

Status decoder_open(Input *input, DecodeLimits limits, Decoder **decoder, Error *error) {
    const ReadFormat *format = NULL;
    TRY(recognise(input, limits.allow_text, &format, error));
    return decoder_open_as(format, input, limits, decoder, error);
}
