/* The server's blocks of memory, as a command sees them. Each has addresses in the command: shared memory, or
 * for a block on the device a reservation that is never touched. Any thread may call these. */
#pragma once

#include "cli/server/protocol.h"

/* Returns the start of a new block that has no addresses yet. */
Place blocks_number(int64_t size);

/* Gives the block its addresses. `shared` is the descriptor of shared memory, or -1. */
Status blocks_map(Place block, int shared, void **start, Error *error);
void blocks_unmap(void *start);

/* Returns where `pointer` lies, or NO_BLOCK for the command's own memory. It adds the block to `held`, which
 * keeps it from going back to the server while a request that names it waits to be sent. */
Place blocks_hold(const void *pointer, bool *is_shared, Bytes *held);
/* Empties `held`. */
void blocks_let_go(Bytes *held);

/* Forgets the blocks that are neither mapped nor held, appends their numbers and returns how many they are. */
int64_t blocks_collect_unused(Bytes *numbers);
