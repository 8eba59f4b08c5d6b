/* The only door to libnetpbm, whose error handling is a process-wide longjmp. Safe from any thread. */
#pragma once

#include "formats/io/input.h"
#include "ops/core/image.h"

/* The digit after the P. */
typedef enum {
    NETPBM_PLAIN_BITS = 1,
    NETPBM_PLAIN_GRAY,
    NETPBM_PLAIN_COLOR,
    NETPBM_BITS,
    NETPBM_GRAY,
    NETPBM_COLOR,
    NETPBM_PAM,
} NetpbmKind;

enum { NETPBM_RAW_MINUS_PLAIN = NETPBM_BITS - NETPBM_PLAIN_BITS };

/* Parses the header at the cursor, `size` bytes long, without using it up. */
Status netpbm_parse_header(Input *input, Shape *shape, size_t *size, Error *error);

Status netpbm_format_header(NetpbmKind kind, const Shape *shape, Bytes *out, Error *error);
Status netpbm_format_plain_rows(NetpbmKind kind, const Shape *shape, const uint8_t *pixels, int64_t rows,
                                Bytes *out, Error *error);
