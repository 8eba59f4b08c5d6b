/* Errors and warnings on standard error, for every front end. Any thread may print one. */
#pragma once

#include "ops/core/error.h"

void print_error(const Error *error);
/* `file` may be NULL. */
void print_warning(const char *file, const char *text);
