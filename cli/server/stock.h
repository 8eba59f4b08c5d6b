/* What the server keeps warm between clients: blocks of memory, and streams with their scratch. */
#pragma once

#include "ops/engine/worker.h"

typedef struct Block Block;
struct Block {
    uint8_t *data;
    int64_t size;
    int shared;  /* the descriptor of shared host memory; -1 for the device's memory */
    Buffer echo; /* what was last uploaded to it, because a launcher may read its stage's table on the host */
    Block *next;
};

typedef struct Lane Lane;
struct Lane {
    Worker worker;
    Lane *next;
};

/* Call once, before the rest. */
void stock_open(const Backend *backend);

Status stock_take_block(int64_t size, bool shared, Block **block, Error *error);
/* No work may still use it. */
void stock_return_block(Block *block);
int64_t stock_bytes_lent(void);

Status stock_take_lane(Lane **lane, Error *error);
void stock_return_lane(Lane *lane);
