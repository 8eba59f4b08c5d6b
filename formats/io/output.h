/* Where a result goes. A regular file is replaced only when the new one is whole; anything else is written
 * directly. */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "formats/io/spool.h"
#include "formats/io/window.h"
#include "ops/core/bytes.h"

typedef struct {
    int fd;
    bool owns_fd;
    bool seekable; /* a temporary file of ours, so output_write_at() works */
    int64_t size;
    Window window; /* on the latest gap, for the threads that find `writing` set */
    atomic_bool writing;
    bool holds_back; /* what goes to a stream waits for output_release(), while there is room */
    Spool held;
    char name[PATH_MAX];      /* for messages */
    char target[PATH_MAX];    /* with symbolic links followed */
    char temporary[PATH_MAX]; /* empty while the file has no name */
} Output;

/* "-" is standard output. Call output_close() whatever the result. */
Status output_open(Output *output, const char *path, Error *error);

Status output_write(Output *output, const void *data, size_t size, Error *error);
/* Fails if building `bytes` ran out of memory. */
Status output_write_and_free(Output *output, Bytes *bytes, Error *error);
/* Steps over `size` bytes that output_write_at() will fill, from any thread, and returns where they start. */
int64_t output_leave_gap(Output *output, int64_t size);
Status output_write_at(Output *output, int64_t offset, const void *data, size_t size, Error *error);

Status output_release(Output *output, Error *error);
Status output_commit(Output *output, Error *error);
/* Discards an output that was not committed. */
void output_close(Output *output);
