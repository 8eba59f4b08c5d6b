#include "ops/core/percent.h"

#include <string.h>

Status parse_percentage(const Option *option, const char *text, void *field, Error *error) {
    double *value = field;
    if (scan_real(&text, value) && *value >= option->min && *value <= option->max &&
        (strcmp(text + strspn(text, " "), "%") == 0 || (!*text && *value == 0)))
        return STATUS_OK;
    return FAIL_USAGE(error, "expected a percentage from %g%% to %g%%, with its %% sign", option->min,
                      option->max);
}
