/* Numbered output names: %d or %0Nd stands for the image's number, and beside one, %% for a percent sign. */
#pragma once

#include "ops/core/bytes.h"

bool is_numbered(const char *path);

/* `name` gets a C string. */
void fill_in_number(const char *path, int64_t number, Bytes *name);
