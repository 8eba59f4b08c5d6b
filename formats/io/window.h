/* A mapping of part of an output file. The kernel lets one thread at a time write() to a file, which limits
 * a fast op on a file system in memory; through a mapping the others can write too. */
#pragma once

#include "ops/core/numbers.h"

typedef struct {
    uint8_t *bytes; /* NULL when there is no mapping */
    int64_t start, size;
} Window;

/* Extends the file to cover the range, and maps it if that pays. */
void window_open(Window *window, int fd, int64_t start, int64_t size);
/* False if it wrote nothing, such as on a full disk; write() then says why. */
bool window_write(const Window *window, int64_t offset, const void *data, size_t size);
void window_close(Window *window);
