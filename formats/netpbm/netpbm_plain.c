#include "formats/netpbm/netpbm_plain.h"

#include <ctype.h>
#include <inttypes.h>

#include "formats/netpbm/netpbm_bounds.h"

int netpbm_skip_blanks(Input *input) {
    for (bool in_comment = false;; input_read_byte(input)) {
        int byte = input_peek_byte(input);
        in_comment = byte == '#' || (in_comment && byte != '\n' && byte != '\r');
        if (byte == INPUT_END || !(in_comment || isspace(byte))) return byte;
    }
}

static Status unexpected(int byte, Error *error) {
    if (isgraph(byte)) return FAIL(error, "unexpected character '%c': samples must be whole numbers", byte);
    return FAIL(error, "unexpected character 0x%02x: samples must be whole numbers", (unsigned)byte);
}

static Status read_sample(Input *input, bool bits, uint32_t maxval, uint32_t *value, Error *error) {
    int byte = netpbm_skip_blanks(input);
    if (byte == INPUT_END) return input_truncated(input, "the pixels", error);
    if (!isdigit(byte)) return unexpected(byte, error);
    if (bits) {
        input_read_byte(input);
        *value = byte == '0';
        return byte <= '1' ? STATUS_OK : FAIL(error, "a PBM has only the digits 0 and 1, not %c", byte);
    }
    for (*value = 0; isdigit(byte); byte = input_peek_byte(input)) {
        *value = *value * 10 + (uint32_t)(input_read_byte(input) - '0');
        if (*value > maxval) return FAIL(error, "a sample exceeds the maxval, %u", maxval);
    }
    bool ended = byte == INPUT_END || byte == '#' || netpbm_is_padding(byte);
    return ended ? STATUS_OK : unexpected(byte, error);
}

Status netpbm_read_plain(Input *input, const Shape *shape, bool bits, RowRange rows, uint8_t *pixels,
                         Error *error) {
    int64_t per_row = row_samples(shape);
    for (int64_t i = 0; i < row_count(rows) * per_row; i++) {
        uint32_t value = 0;
        if (read_sample(input, bits, shape->maxval, &value, error) != STATUS_OK)
            return FAIL(error, "%s (at pixel %" PRId64 ",%" PRId64 ")", error->cause,
                        i % per_row / shape->channels, rows.first + i / per_row);
        if (pixels) put_sample(pixels, i, shape->type == SAMPLE_U16, value);
    }
    return STATUS_OK;
}
