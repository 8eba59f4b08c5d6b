#include "cli/server/stock.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

enum { MOST_IDLE_BYTES = 1 << 30, MOST_IDLE_BLOCKS = 256, MOST_IDLE_LANES = 32, MOST_IDLE_SCRATCH = 64 << 20 };

static const Backend *backend;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Block *idle_blocks; /* the latest first */
static Lane *idle_lanes;
static int idle_lane_count;
static _Atomic int64_t bytes_lent;

void stock_open(const Backend *device) {
    backend = device;
}

/* Four sizes to each doubling, so that blocks suit the next client and waste at most a quarter. */
static int64_t stock_size(int64_t wanted) {
    int64_t step = 64 << 10;
    while (8 * step < wanted)
        step *= 2;
    return round_up(wanted, step);
}

static Status map_shared(Block *block, Error *error) {
    block->shared = memfd_create("gpuimg", MFD_CLOEXEC);
    void *data = MAP_FAILED;
    if (block->shared >= 0 && fallocate(block->shared, 0, 0, block->size) == 0)
        data = mmap(NULL, (size_t)block->size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, block->shared,
                    0);
    if (data == MAP_FAILED) return FAIL(error, "the server cannot get shared memory: %s", strerror(errno));
    block->data = data;
    if (backend->pin) backend->pin(data, block->size, true);
    return STATUS_OK;
}

static void destroy(Block *block) {
    if (block->data && block->shared < 0) backend->memory->release(block->data);
    if (block->data && block->shared >= 0) {
        if (backend->pin) backend->pin(block->data, block->size, false);
        munmap(block->data, (size_t)block->size);
    }
    if (block->shared >= 0) close(block->shared);
    free(block);
}

static void keep_at_most(int64_t bytes) {
    pthread_mutex_lock(&lock);
    Block **link = &idle_blocks;
    for (int count = 0; *link && count < MOST_IDLE_BLOCKS && (bytes -= (*link)->size) >= 0; count++)
        link = &(*link)->next;
    Block *surplus = *link;
    *link = NULL;
    pthread_mutex_unlock(&lock);
    for (Block *next; surplus; surplus = next) {
        next = surplus->next;
        destroy(surplus);
    }
}

static Status create(int64_t size, bool shared, Block **created, Error *error) {
    Block *block = malloc(sizeof *block);
    if (!block) return FAIL_MEMORY(error);
    *block = (Block){.size = size, .shared = -1, .echo = {.memory = &host_memory}};
    Status status = shared ? map_shared(block, error)
                           : backend->memory->allocate((size_t)size, (void **)&block->data, error);
    if (status == STATUS_OK)
        *created = block;
    else
        destroy(block);
    return status;
}

Status stock_take_block(int64_t size, bool shared, Block **block, Error *error) {
    size = stock_size(size);
    pthread_mutex_lock(&lock);
    Block **link = &idle_blocks;
    while (*link && ((*link)->size != size || ((*link)->shared >= 0) != shared))
        link = &(*link)->next;
    *block = *link;
    if (*block) *link = (*block)->next;
    pthread_mutex_unlock(&lock);
    if (!*block && create(size, shared, block, error) != STATUS_OK) {
        keep_at_most(0);
        TRY(create(size, shared, block, error));
    }
    bytes_lent += size;
    return STATUS_OK;
}

void stock_return_block(Block *block) {
    bytes_lent -= block->size;
    buffer_free(&block->echo);
    if (block->size > MOST_IDLE_BYTES / 2) {
        destroy(block);
        return;
    }
    pthread_mutex_lock(&lock);
    block->next = idle_blocks;
    idle_blocks = block;
    pthread_mutex_unlock(&lock);
    keep_at_most(MOST_IDLE_BYTES);
}

int64_t stock_bytes_lent(void) {
    return bytes_lent;
}

Status stock_take_lane(Lane **lane, Error *error) {
    pthread_mutex_lock(&lock);
    *lane = idle_lanes;
    if (*lane) idle_lanes = (*lane)->next, idle_lane_count--;
    pthread_mutex_unlock(&lock);
    if (!*lane) *lane = calloc(1, sizeof **lane);
    if (!*lane) return FAIL_MEMORY(error);
    Status status = worker_open(&(*lane)->worker, backend, error);
    if (status != STATUS_OK) free(*lane);
    return status;
}

void stock_return_lane(Lane *lane) {
    if (lane->worker.scratch.capacity > MOST_IDLE_SCRATCH) worker_trim(&lane->worker);
    pthread_mutex_lock(&lock);
    bool kept = idle_lane_count < MOST_IDLE_LANES;
    if (kept) lane->next = idle_lanes, idle_lanes = lane, idle_lane_count++;
    pthread_mutex_unlock(&lock);
    if (kept) return;
    worker_close(&lane->worker, backend);
    free(lane);
}
