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

/* False, with nothing added, if there is no room. */
bool spool_add(Spool *spool, const void *data, size_t size);

typedef Status (*SpoolReader)(void *context, const void *data, size_t size, Error *error);
Status spool_replay(Spool *spool, SpoolReader reader, void *context, Error *error);

void spool_free(Spool *spool);
