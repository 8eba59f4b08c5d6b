#pragma once

#include "ops/array/sort.h"

/* Least significant byte first, on the CPU, for keys of 32 or 64 bits. */
Status radix_sort(Keys keys, int threads, Buffer *scratch, Error *error);
