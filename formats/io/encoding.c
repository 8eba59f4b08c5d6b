#include "formats/io/encoding.h"

static Status narrow_utf16(Input *input, bool big_endian, Error *error) {
    const uint8_t *units = NULL;
    size_t size = input_peek(input, SIZE_MAX, &units);
    if (size % 2 != 0) return input_truncated(input, "a UTF-16 character", error);
    TRY(input_status(input, error));
    Bytes text = {0};
    uint8_t *narrow = bytes_extend(&text, size / 2 - 1);
    if (!narrow) return FAIL_MEMORY(error);
    /* Other characters can stand only in comments. */
    for (size_t i = 2; i < size; i += 2)
        *narrow++ = units[i + !big_endian] == 0 ? units[i + big_endian] : '?';
    input_close(input);
    *input = input_from_bytes(text);
    return STATUS_OK;
}

static bool starts_as_text(Input *input) {
    const uint8_t *start = NULL;
    if (input_peek(input, 2, &start) < 2) return true;
    if (start[0] == 'P') return start[1] >= '1' && start[1] <= '3';
    return (start[0] >= ' ' && start[0] <= '9') || start[0] == '<' || (start[0] >= '\t' && start[0] <= '\r');
}

Status undo_text_encoding(Input *input, Error *error) {
    bool big_endian = input_starts_with(input, "\xfe\xff", 2);
    if (big_endian || input_starts_with(input, "\xff\xfe", 2))
        TRY(narrow_utf16(input, big_endian, error));
    else if (input_starts_with(input, "\xef\xbb\xbf", 3))
        input_skip(input, 3);
    else
        return STATUS_OK;
    if (starts_as_text(input)) return STATUS_OK;
    return FAIL(error,
                "binary data was saved as UTF-16 or UTF-8 text (it has a byte-order mark), which damages it; "
                "write the file directly, not through an editor or PowerShell's '>'");
}
