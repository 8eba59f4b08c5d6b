#include <inttypes.h>
#include <string.h>

#include "formats/text/text.h"

enum { LOOK_AHEAD = 512, SHOWN_LENGTH = 24 };

static bool is_space(int byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static bool recognise(Input *input) {
    const uint8_t *bytes = NULL;
    size_t size = input_peek(input, LOOK_AHEAD, &bytes);
    for (size_t i = 0; i < size; i++)
        if (bytes[i] < ' ' && !is_space(bytes[i])) return false;
    return true;
}

bool text_is_blank(Input *input) {
    const uint8_t *bytes = NULL;
    for (size_t i = 0; input_peek(input, i + 1, &bytes) > i; i++)
        if (!is_space(bytes[i])) return false;
    return true;
}

static Status read_integer(Input *input, int64_t line, int64_t *value, Error *error) {
    char shown[SHOWN_LENGTH + 1] = "";
    int64_t length = 0, digits = 0, sign = 1;
    bool overflows = false, malformed = false;
    *value = 0;
    for (int byte; (byte = input_peek_byte(input)) != INPUT_END && !is_space(byte); input->cursor++, length++) {
        if (length < SHOWN_LENGTH) shown[length] = (char)(byte >= ' ' && byte <= '~' ? byte : '?');
        if (byte >= '0' && byte <= '9') {
            overflows |= __builtin_mul_overflow(*value, 10, value) ||
                         __builtin_add_overflow(*value, sign * (byte - '0'), value);
            digits++;
        } else if (length == 0 && (byte == '-' || byte == '+')) {
            sign = byte == '-' ? -1 : 1;
        } else {
            malformed = true;
        }
    }
    if (digits > 0 && !malformed && !overflows) return STATUS_OK;
    return FAIL(error, "line %" PRId64 ": '%s%s' %s", line, shown, length > SHOWN_LENGTH ? "..." : "",
                malformed || digits == 0 ? "is not an integer" : "does not fit int64");
}

static Status read_integers(Decoder *decoder, Bytes *numbers, Error *error) {
    Input *input = decoder->input;
    int64_t line = 1, count = 0;
    for (int byte; (byte = input_peek_byte(input)) != INPUT_END && count <= decoder->limits.max_pixels;) {
        if (is_space(byte)) {
            line += input_read_byte(input) == '\n';
            continue;
        }
        int64_t value = 0;
        TRY(read_integer(input, line, &value, error));
        bytes_append(numbers, &value, sizeof value);
        TRY(bytes_status(numbers, error));
        count++;
    }
    TRY(input_status(input, error));
    return decoder_set_shape(decoder, list_shape(count, SAMPLE_I64, 0), error);
}

static Status open_image(Decoder *decoder, Error *error) {
    Bytes numbers = {0};
    Status status = read_integers(decoder, &numbers, error);
    decoder->whole = numbers.data;
    decoder_read_whole(decoder, NULL);
    return status;
}

const ReadFormat text_reader = {
    .name = "txt",
    .state_size = sizeof(Decoder),
    .recognise = recognise,
    .open_image = open_image,
};
