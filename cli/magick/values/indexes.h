/* Lists of images by number, such as 0,2-4,-1. A negative index counts from the end, and a range may run
 * backwards. */
#pragma once

#include "ops/core/bytes.h"
#include "ops/core/option.h"

/* Checks the list, and stores its text. */
Status parse_indexes(const Option *option, const char *text, void *field, Error *error);

/* These two take a checked list, which ends at a zero or a ']'. */

/* Appends to `indexes`, as int64_t, those that name one of `count` images. */
Status list_indexes(const char *text, int64_t count, Bytes *indexes, Error *error);
/* How many images it takes to tell what the list means: INT64_MAX if it counts from the end. */
int64_t images_needed(const char *text);

/* Reads the next range and steps past its comma. False at the end, or at anything else. */
bool scan_range(const char **text, int64_t *first, int64_t *last);
