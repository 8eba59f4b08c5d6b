/* A file or pipe being read, with as much look-ahead as a format needs.
 * A failed read looks like the end of the input; input_truncated() and input_status() tell them apart. */
#pragma once

#include "ops/core/bytes.h"

enum { INPUT_END = -1 };

typedef struct {
    int fd;
    bool owns_fd;
    bool seekable; /* a regular file, so `size` is known */
    int64_t size;
    int64_t fetched; /* the offset that follows the buffer */
    Bytes buffer;
    size_t cursor; /* in the buffer */
    bool at_end;
    bool can_cancel;
    int cancel;         /* an event descriptor that ends a wait for more */
    int failure;        /* errno */
    char extension[16]; /* of the file's name; it never decides the format */
    int64_t start;      /* the offset at which it was opened */
    bool keeps_start;
    Bytes kept; /* all that a pipe has given, while `keeps_start` */
} Input;

/* "-" is standard input. */
Status input_open(Input *input, const char *path, Error *error);
/* Takes over `contents`. */
Input input_from_bytes(Bytes contents);
void input_close(Input *input);

/* Goes back to where the input was opened. For a pipe that needs input_keep_start() before the first read, and
 * is false once more than 16 MB have come. */
bool input_restart(Input *input);
void input_keep_start(Input *input);

/* Once input_allow_cancel() has been called, any thread may end the input with input_cancel(), even while a
 * read waits for a pipe. */
void input_allow_cancel(Input *input);
void input_cancel(const Input *input);

/* Shows up to `wanted` bytes without using them up; fewer only at the end. Memory grows with what arrives,
 * not with `wanted`, so SIZE_MAX is the way to see everything. The view lasts until the next call. */
size_t input_peek(Input *input, size_t wanted, const uint8_t **bytes);
bool input_starts_with(Input *input, const void *prefix, size_t size);
/* Copies up to `size` bytes from `distance` past the cursor, without using them up. */
size_t input_peek_ahead(Input *input, int64_t distance, void *to, size_t size);

/* These use up bytes, and return how many: fewer than were asked for only at the end. */
size_t input_read(Input *input, void *to, size_t size);
int64_t input_skip(Input *input, int64_t count);

static inline int input_peek_byte(Input *input) {
    const uint8_t *byte = NULL;
    if (input->cursor < input->buffer.size) return input->buffer.data[input->cursor];
    return input_peek(input, 1, &byte) ? *byte : INPUT_END;
}

static inline int input_read_byte(Input *input) {
    int byte = input_peek_byte(input);
    input->cursor += byte != INPUT_END;
    return byte;
}

static inline int64_t input_position(const Input *input) {
    return input->fetched - (int64_t)(input->buffer.size - input->cursor);
}

/* Reads exactly `size` bytes of a seekable input, from any thread. The cursor does not move. */
Status input_read_at(const Input *input, int64_t offset, void *to, size_t size, Error *error);

/* Refuses a seekable input that has fewer than `size` bytes left. */
Status input_require(const Input *input, int64_t size, Error *error);

/* Fails if a read has failed. */
Status input_status(const Input *input, Error *error);
/* Always fails: with the read error if there was one, else as cut off in `part`. */
Status input_truncated(const Input *input, const char *part, Error *error);
