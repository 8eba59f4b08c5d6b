/* Where a result goes. A regular file is written under a temporary name and replaced only when the new one is
 * whole; anything else, such as a pipe or a device, is a stream and is written directly.
 * Every failure names the output in `error->file`. */
#pragma once

#include <limits.h>
#include <stdatomic.h>

#include "formats/io/spool.h"
#include "formats/io/temporary.h"
#include "formats/io/window.h"
#include "ops/core/bytes.h"

/* It must stay at its address from output_open() to output_close(). */
typedef struct {
    int fd;
    bool owns_fd;
    bool seekable; /* it is a temporary file of ours, so output_write_at() takes any order */
    int64_t size;  /* of what has been written or stepped over */
    /* The caller may set these two after output_open(). */
    bool no_clobber;    /* output_commit() fails rather than replace a file, however late that appeared */
    int64_t held_until; /* a stream's bytes wait for output_release() up to this `size`, while there is room */
    Spool held;
    atomic_bool is_being_written;
    Window window;         /* on the latest gap, for the threads that find the file being written */
    char name[PATH_MAX];   /* for messages */
    char target[PATH_MAX]; /* with symbolic links followed */
    Temporary temporary;
} Output;

/* "-" is standard output. Call output_close() whatever the result. */
Status output_open(Output *output, const char *path, Error *error);

/* Appends `size` bytes. */
Status output_write(Output *output, const void *data, size_t size, Error *error);
/* Appends `bytes` and frees them. It also fails if building them ran out of memory. */
Status output_write_and_free(Output *output, Bytes *bytes, Error *error);
/* Steps over `size` bytes that output_write_at() will fill, and returns where they start. */
int64_t output_leave_gap(Output *output, int64_t size);
/* Fills part of a gap: from any thread if the output is seekable, else in order. */
Status output_write_at(Output *output, int64_t offset, const void *data, size_t size, Error *error);

/* Sends on what `held_until` has kept, and sets that to 0. */
Status output_release(Output *output, Error *error);
/* Puts the finished file in its place. A file that it replaces passes on its owner, mode and ACL. */
Status output_commit(Output *output, Error *error);
/* Frees the output, and discards a file that was not committed. It takes a zeroed Output. */
void output_close(Output *output);
