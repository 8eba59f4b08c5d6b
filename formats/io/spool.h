/* Bytes kept for later: the first megabytes in memory, the rest in a nameless temporary file. */
#pragma once

#include "ops/core/bytes.h"

/* Starts zeroed. */
typedef struct {
    Bytes memory;
    int fd;
    bool has_file;
    int64_t file_size;
} Spool;

/* Appends a copy of `data`. Returns false, with nothing added, if memory or the disk has no room. */
bool spool_add(Spool *spool, const void *data, size_t size);

/* Hands everything that was added to `reader`, in order and in pieces, and stops at its first failure.
 * Afterwards the spool can only be freed. */
typedef Status (*SpoolReader)(void *context, const void *data, size_t size, Error *error);
Status spool_replay(Spool *spool, SpoolReader reader, void *context, Error *error);

/* Leaves the spool empty and ready for use. */
void spool_free(Spool *spool);
