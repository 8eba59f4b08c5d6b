#include "ops/core/decimal.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

char *write_integer(char *to, int64_t value) {
    char digits[MAX_INTEGER_DIGITS], *end = digits + sizeof digits, *first = end;
    uint64_t rest = value < 0 ? -(uint64_t)value : (uint64_t)value;
    do
        *--first = (char)('0' + rest % 10);
    while (rest /= 10);
    if (value < 0) *--first = '-';
    return mempcpy(to, first, (size_t)(end - first));
}

void append_int128(Bytes *out, __int128 value) {
    const int64_t split = INT64_C(1000000000000000000);
    int64_t high = (int64_t)(value / split), low = (int64_t)(value % split);
    if (high == 0)
        bytes_printf(out, "%" PRId64, low);
    else
        bytes_printf(out, "%" PRId64 "%018" PRId64, high, low < 0 ? -low : low);
}

void append_real(Bytes *out, double value, bool single) {
    char text[40] = "nan";
    /* %g drops trailing zeros, so the search can start at the digits that the type always keeps. */
    for (int digits = single ? 6 : 15; digits <= 17 && !isnan(value); digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if ((single ? (double)strtof(text, NULL) : strtod(text, NULL)) == value) break;
    }
    bytes_append(out, text, strlen(text));
}
