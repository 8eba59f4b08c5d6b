/* Decodes any file. Each run is held to one format, FUZZ_FORMAT, so that it stays in that parser. */
#include <stdlib.h>
#include <string.h>

#include "formats/recognise.h"
#include "tests/fuzz/target.h"

enum { MAX_PIXELS = 1 << 14, MAX_IMAGES = 8 };

static Status read_pixels(RowReader *reader, Error *error) {
    const Shape *shape = &reader->shape;
    if (shape->height == 0) return STATUS_OK;
    uint8_t *pixels = malloc((size_t)image_bytes(shape));
    Status status = pixels ? reader->read(reader, all_rows(shape), pixels, error) : STATUS_FAILED;
    /* Ops index tables by sample. */
    for (int64_t i = 0; status == STATUS_OK && is_picture(shape) && i < row_samples(shape) * shape->height; i++)
        if (get_sample(pixels, i, shape->type == SAMPLE_U16) > shape->maxval) abort();
    free(pixels);
    return status;
}

static Status decode_all(Input *input, Decoder **decoder, Error *error) {
    const char *format = getenv("FUZZ_FORMAT");
    bool text = format && strcmp(format, "txt") == 0;
    DecodeLimits limits = {.max_pixels = MAX_PIXELS, .allow_text = text, .like_magick = input->buffer.size % 2};
    TRY(decoder_open(input, limits, decoder, error));
    bool found = !format || strcmp((*decoder)->format->name, format) == 0;
    for (int i = 0; i < MAX_IMAGES && found; i++) {
        TRY(decoder_next_image(*decoder, &found, error));
        if (found) TRY(read_pixels(&(*decoder)->rows, error));
    }
    return STATUS_OK;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Bytes contents = {.data = malloc(size + !size), .size = size, .capacity = size};
    if (!contents.data) return 0;
    memcpy(contents.data, data, size);
    Input input = input_from_bytes(contents);
    Decoder *decoder = NULL;
    Error error = {0};
    if (decode_all(&input, &decoder, &error) != STATUS_OK && !error.cause[0]) abort();
    decoder_close(decoder);
    input_close(&input);
    return 0;
}
