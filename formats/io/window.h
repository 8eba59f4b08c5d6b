/* A mapping of part of an output file. Linux lets one thread at a time write() to a file, and on a file system
 * in memory that is most of a quick op's time. Through a mapping the other threads can write too. */
#pragma once

#include "ops/core/numbers.h"

typedef struct {
    uint8_t *bytes; /* NULL when there is no mapping */
    int64_t start, size;
} Window;

/* Extends the file by a range and maps that. A file on a disk is left alone: there a mapping is slower. */
void window_open(Window *window, int fd, int64_t start, int64_t size);
/* False if it wrote nothing, so that write() must do it. */
bool window_write(const Window *window, int64_t offset, const void *data, size_t size);
void window_close(Window *window);
