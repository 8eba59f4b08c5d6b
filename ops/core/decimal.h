/* Numbers as text. */
#pragma once

#include "ops/core/bytes.h"

enum { MAX_INTEGER_DIGITS = 20 /* with the sign */ };

/* Returns the end of what it wrote, which has no terminating zero. */
char *write_integer(char *to, int64_t value);

void append_int128(Bytes *out, __int128 value);

/* The fewest digits that read back as `value`, or as its float32 if `single`. */
void append_real(Bytes *out, double value, bool single);
