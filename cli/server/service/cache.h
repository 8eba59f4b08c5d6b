/* Blocks of memory and streams that the server keeps for the next client, because CUDA is slow to make them. */
#pragma once

#include "ops/engine/backend.h"

typedef struct CachedBlock CachedBlock;
struct CachedBlock {
    uint8_t *data;
    int64_t size;
    int shared; /* the descriptor of pinned, shared host memory; -1 for the device's memory */
    double returned_ms;
    CachedBlock *next; /* its borrower may use this */
};

/* Call it once, before the rest. */
void cache_open(const Backend *backend);

/* The block may be larger than asked for. A failure is FAULT_CARD_FULL, or FAULT_DEVICE_LOST. */
Status cache_take_block(int64_t size, bool shared, CachedBlock **block, Error *error);
/* No work may still use the block. This never waits for the device. */
void cache_return_block(CachedBlock *block);

/* Frees what has lain unused for some seconds, except for a few small blocks. It may wait for the device. */
void cache_expire(void);

int64_t cache_bytes_lent(void);
int64_t cache_bytes_idle(void);

Status cache_take_stream(void **stream, Error *error);
void cache_return_stream(void *stream);
