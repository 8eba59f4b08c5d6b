/* The blocks that one client has borrowed, by the numbers that it gave them. Any thread may call these. */
#pragma once

#include <pthread.h>

#include "cli/server/protocol.h"
#include "cli/server/service/cache.h"

typedef struct {
    pthread_mutex_t lock;
    Bytes list;
} Loans;

typedef enum { ACCESS_READ, ACCESS_WRITE } Access;

/* Allocates the block now. */
Status loans_add(Loans *loans, Place place, bool shared, const CachedBlock **block, Error *error);

/* Gives the address of `size` bytes, or NULL for NO_BLOCK. A block that is new is allocated on the device.
 * If that fails, reading it fails too until a write has succeeded, so that no kernel reads what never arrived.
 */
Status loans_locate(Loans *loans, Place place, int64_t size, Access access, uint8_t **address, Error *error);

/* A launcher may read its stage's table on the host, so a block can have a copy there until it is next written.
 * loans_host_copy() returns NULL if it has none of those bytes. */
void loans_keep_host_copy(Loans *loans, Place place, const void *bytes, int64_t size);
const void *loans_host_copy(Loans *loans, Place place, int64_t size);

/* No work may still use the blocks that go back. */
void loans_return(Loans *loans, int64_t number);
void loans_return_all(Loans *loans);
