#include "cli/server/service/cache.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ops/core/clock.h"

/* What may lie idle: much for the next command of a script, and little once there has been a pause. */
typedef struct {
    int64_t fresh_bytes, stale_bytes;
} Allowance;

static const Allowance usual_allowance = {INT64_C(2) << 30, 64 << 20};
enum { FRESH_MS = 3000, LARGEST_STALE_BLOCK = 8 << 20, MOST_IDLE_BLOCKS = 512 };

static const Backend *backend;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over the next two */
static CachedBlock *idle_blocks;                         /* the latest first */
static Bytes idle_streams;
static _Atomic int64_t bytes_lent, bytes_idle;

void cache_open(const Backend *device) {
    backend = device;
}

static Status map_shared(CachedBlock *block, Error *error) {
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

static void destroy(CachedBlock *block) {
    if (block->data && block->shared < 0) backend->memory->release(block->data);
    if (block->data && block->shared >= 0) {
        if (backend->pin) backend->pin(block->data, block->size, false);
        munmap(block->data, (size_t)block->size);
    }
    if (block->shared >= 0) close(block->shared);
    free(block);
}

static Status create(int64_t size, bool shared, CachedBlock **created, Error *error) {
    CachedBlock *block = malloc(sizeof *block);
    if (!block) return FAIL_MEMORY(error);
    *block = (CachedBlock){.size = size, .shared = -1};
    Status status = shared ? map_shared(block, error)
                           : backend->memory->allocate((size_t)size, (void **)&block->data, error);
    if (status == STATUS_OK)
        *created = block;
    else
        destroy(block);
    return status;
}

static bool fits_allowance(const CachedBlock *block, double now, Allowance *left) {
    bool is_fresh = now - block->returned_ms < FRESH_MS;
    int64_t *bytes = is_fresh ? &left->fresh_bytes : &left->stale_bytes;
    if (block->size > *bytes || (!is_fresh && block->size > LARGEST_STALE_BLOCK)) return false;
    *bytes -= block->size;
    return true;
}

static void free_beyond(Allowance allowance) {
    CachedBlock *surplus = NULL;
    double now = clock_ms();
    int kept = 0;
    pthread_mutex_lock(&lock);
    for (CachedBlock **link = &idle_blocks; *link;) {
        CachedBlock *block = *link;
        if (kept < MOST_IDLE_BLOCKS && fits_allowance(block, now, &allowance)) {
            kept++;
            link = &block->next;
            continue;
        }
        *link = block->next;
        block->next = surplus;
        surplus = block;
    }
    pthread_mutex_unlock(&lock);
    for (CachedBlock *next; surplus; surplus = next) {
        next = surplus->next;
        bytes_idle -= surplus->size;
        destroy(surplus);
    }
}

void cache_expire(void) {
    free_beyond(usual_allowance);
}

/* Four sizes to each doubling, so that a block suits the next picture and wastes at most a quarter. */
static int64_t rounded_size(int64_t wanted) {
    int64_t step = 64 << 10;
    while (8 * step < wanted)
        step *= 2;
    return round_up(wanted, step);
}

/* Takes the smallest idle block that is large enough, unless it would be more than half empty. */
static CachedBlock *take_idle(int64_t size, bool shared) {
    int64_t limit = 2 * rounded_size(size);
    CachedBlock **best = NULL, *block = NULL;
    pthread_mutex_lock(&lock);
    for (CachedBlock **link = &idle_blocks; *link; link = &(*link)->next)
        if (((*link)->shared >= 0) == shared && (*link)->size >= size && (*link)->size < limit) {
            best = link;
            limit = (*link)->size;
        }
    if (best) {
        block = *best;
        *best = block->next;
        bytes_idle -= block->size;
    }
    pthread_mutex_unlock(&lock);
    return block;
}

static Status take_new(int64_t size, bool shared, CachedBlock **block, Error *error) {
    if (bytes_idle > usual_allowance.fresh_bytes) cache_expire();
    if (create(rounded_size(size), shared, block, error) == STATUS_OK) return STATUS_OK;
    free_beyond((Allowance){0, 0});
    if (create(size, shared, block, error) == STATUS_OK) return STATUS_OK;
    if (error->fault != FAULT_DEVICE_LOST) error->fault = FAULT_CARD_FULL;
    return STATUS_FAILED;
}

Status cache_take_block(int64_t size, bool shared, CachedBlock **block, Error *error) {
    *block = take_idle(size, shared);
    if (!*block) TRY(take_new(size, shared, block, error));
    bytes_lent += (*block)->size;
    return STATUS_OK;
}

void cache_return_block(CachedBlock *block) {
    bytes_lent -= block->size;
    bytes_idle += block->size;
    block->returned_ms = clock_ms();
    pthread_mutex_lock(&lock);
    block->next = idle_blocks;
    idle_blocks = block;
    pthread_mutex_unlock(&lock);
}

int64_t cache_bytes_lent(void) {
    return bytes_lent;
}

int64_t cache_bytes_idle(void) {
    return bytes_idle;
}

Status cache_take_stream(void **stream, Error *error) {
    pthread_mutex_lock(&lock);
    bool has_one = idle_streams.size > 0;
    if (has_one) {
        idle_streams.size -= sizeof *stream;
        memcpy(stream, idle_streams.data + idle_streams.size, sizeof *stream);
    }
    pthread_mutex_unlock(&lock);
    return has_one ? STATUS_OK : backend->open_stream(stream, error);
}

void cache_return_stream(void *stream) {
    pthread_mutex_lock(&lock);
    bytes_append(&idle_streams, &stream, sizeof stream);
    pthread_mutex_unlock(&lock);
}
