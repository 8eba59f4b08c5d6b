#include "formats/core/int16.h"

#include <string.h>

void widen_int16(void *samples, int64_t count) {
    enum { RUN = 1024 };
    int16_t narrow[RUN];
    for (int64_t end = count; end > 0; end -= RUN) {
        int64_t first = max64(end - RUN, 0);
        memcpy(narrow, (int16_t *)samples + first, (size_t)(end - first) * sizeof *narrow);
        for (int64_t i = first; i < end; i++)
            ((int32_t *)samples)[i] = narrow[i - first];
    }
}

Status narrow_to_int16(const void *samples, int64_t count, void *out, Error *error) {
    const int32_t *wide = samples;
    int32_t lost = 0;
    for (int64_t i = 0; i < count; i++) {
        ((int16_t *)out)[i] = (int16_t)wide[i];
        lost |= wide[i] ^ (int16_t)wide[i];
    }
    return lost ? FAIL(error, "a sample of the result does not fit int16") : STATUS_OK;
}
