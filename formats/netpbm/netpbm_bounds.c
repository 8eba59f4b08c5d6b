#include "formats/netpbm/netpbm_bounds.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

enum { LONGEST_LINE_END = 8, DOS_END_OF_FILE = 0x1a };

static bool is_magic(const uint8_t *bytes) {
    return bytes[0] == 'P' && bytes[1] >= '1' && bytes[1] <= '7';
}

bool netpbm_is_padding(int byte) {
    return byte == '\0' || byte == DOS_END_OF_FILE || isspace(byte);
}

bool netpbm_recognise(Input *input) {
    const uint8_t *bytes = NULL;
    return input_peek(input, 2, &bytes) == 2 && is_magic(bytes);
}

/* The last byte of a raster of `size` bytes, if the input or the image ends exactly there; else INPUT_END. */
static int last_byte_if_exact(Input *input, int64_t size) {
    uint8_t bytes[3];
    size_t count = input_peek_ahead(input, size - 1, bytes, sizeof bytes);
    return count == 1 || (count == 3 && is_magic(bytes + 1)) ? bytes[0] : INPUT_END;
}

static int rest_of_line(Input *input) {
    for (int i = 0; i < LONGEST_LINE_END; i++) {
        uint8_t byte = 0;
        if (input_peek_ahead(input, i, &byte, 1) == 0 || !isspace(byte)) break;
        if (byte == '\n') return i + 1;
    }
    return 0;
}

static Status enter_after_crlf(Input *input, int spare, int64_t raster_size, Error *error) {
    input_skip(input, spare);
    uint8_t byte = 0;
    if (last_byte_if_exact(input, raster_size) != INPUT_END ||
        input_peek_ahead(input, raster_size, &byte, 1) == 0)
        return STATUS_OK;
    return FAIL(
        error,
        "the header has CRLF line ends and the raster is too long: it was written in text mode on Windows, "
        "which damages the pixels; write it in binary mode (\"wb\")");
}

static Status enter_after_blanks(Input *input, int spare, int64_t raster_size, Error *error) {
    if (last_byte_if_exact(input, raster_size) != INPUT_END) return STATUS_OK;
    int last = last_byte_if_exact(input, raster_size + spare);
    if (last == INPUT_END || last == '\n')
        return FAIL(
            error, "cannot tell where the pixels start: the header's line end (CRLF, or a space and a newline) "
                   "may be a pixel, and the file's length, truncated or padded, does not settle it");
    input_skip(input, spare);
    return STATUS_OK;
}

Status netpbm_enter_raster(Input *input, size_t header_size, int64_t raster_size, int *blank_start,
                           Error *error) {
    const uint8_t *bytes = NULL;
    input_peek(input, header_size, &bytes);
    /* One CRLF may be a comment pasted from elsewhere; Windows ends the first line with it too. */
    const uint8_t *first_newline = memchr(bytes, '\n', header_size);
    bool crlf = first_newline && first_newline[-1] == '\r';
    bool line_ended = bytes[header_size - 1] == '\n';
    input_skip(input, (int64_t)header_size);

    int spare = line_ended ? 0 : rest_of_line(input);
    if (crlf && (line_ended || spare > 0))
        TRY(enter_after_crlf(input, spare, raster_size, error));
    else if (spare > 0)
        TRY(enter_after_blanks(input, spare, raster_size, error));

    size_t count = input_peek(input, (size_t)min64(raster_size, LONGEST_LINE_END), &bytes);
    for (*blank_start = 0;
         (size_t)*blank_start < count && (bytes[*blank_start] == '\n' || bytes[*blank_start] == '\r');)
        ++*blank_start;
    return STATUS_OK;
}

Status netpbm_leave_raster(Input *input, int blank_start, bool *another, Error *error) {
    int64_t padding = 0;
    int byte = input_peek_byte(input), last = '\n';
    for (; netpbm_is_padding(byte); byte = input_peek_byte(input), padding++)
        last = input_read_byte(input);
    *another = byte != INPUT_END;
    if (*another && !netpbm_recognise(input))
        return FAIL(error,
                    "extra data follows the raster, at byte %" PRId64
                    ": the header's size, maxval or last line end "
                    "does not match the pixels",
                    input_position(input));
    if (last != '\n' && padding <= blank_start)
        return FAIL(
            error,
            "cannot tell where the pixels start: a blank line follows the header, and as many extra bytes "
            "follow the raster");
    return STATUS_OK;
}
