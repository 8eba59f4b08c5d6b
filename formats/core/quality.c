#include "formats/core/quality.h"

#include <string.h>

Status parse_quality_number(const Option *option, const char *text, void *field, Error *error) {
    int64_t *value = field;
    if (scan_whole_number(&text, value) && (!*text || strcmp(text, "%") == 0) && *value >= 1 && *value <= 100)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected a whole number from 1 to 100");
}
