#include "cli/server/client/blocks.h"

#include <pthread.h>
#include <stdatomic.h>
#include <sys/mman.h>

typedef struct {
    int64_t number, size;
    uint8_t *start; /* NULL once it is unmapped */
    bool is_shared;
    int holds;
} MappedBlock;

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static Bytes blocks; /* a few for each worker, so a search is short */

static MappedBlock *first_block(void) {
    return (MappedBlock *)blocks.data;
}

static size_t block_count(void) {
    return blocks.size / sizeof(MappedBlock);
}

static MappedBlock *block_around(const void *pointer) {
    for (size_t i = 0; pointer && i < block_count(); i++) {
        MappedBlock *block = first_block() + i;
        if (block->start && (uintptr_t)pointer - (uintptr_t)block->start < (uint64_t)block->size) return block;
    }
    return NULL;
}

Place blocks_number(int64_t size) {
    static _Atomic int64_t latest = NO_BLOCK;
    return (Place){++latest, size};
}

Status blocks_map(Place block, int shared, void **start, Error *error) {
    size_t size = (size_t)block.block_size;
    void *mapping = shared >= 0
                        ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, shared, 0)
                        : mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    /* A block that cannot be mapped is listed too, so that it goes back to the server. */
    *start = mapping == MAP_FAILED ? NULL : mapping;
    pthread_mutex_lock(&lock);
    bytes_append(&blocks, &(MappedBlock){block.block, block.block_size, *start, shared >= 0},
                 sizeof(MappedBlock));
    Status status = bytes_status(&blocks, error);
    pthread_mutex_unlock(&lock);
    return *start ? status : FAIL_MEMORY(error);
}

void blocks_unmap(void *start) {
    pthread_mutex_lock(&lock);
    MappedBlock *block = block_around(start);
    int64_t size = block->size;
    block->start = NULL;
    pthread_mutex_unlock(&lock);
    munmap(start, (size_t)size);
}

Place blocks_hold(const void *pointer, bool *is_shared, Bytes *held) {
    Place place = {NO_BLOCK};
    pthread_mutex_lock(&lock);
    MappedBlock *block = block_around(pointer);
    if (block) {
        place = (Place){block->number, block->size, (const uint8_t *)pointer - block->start};
        block->holds++;
    }
    if (is_shared) *is_shared = block && block->is_shared;
    pthread_mutex_unlock(&lock);
    if (place.block != NO_BLOCK) bytes_append(held, &place.block, sizeof place.block);
    return place;
}

void blocks_let_go(Bytes *held) {
    const int64_t *numbers = (const int64_t *)held->data;
    pthread_mutex_lock(&lock);
    for (size_t i = 0; i < block_count(); i++)
        for (size_t j = 0; j < held->size / sizeof *numbers; j++)
            first_block()[i].holds -= first_block()[i].number == numbers[j];
    pthread_mutex_unlock(&lock);
    held->size = 0;
}

int64_t blocks_collect_unused(Bytes *numbers) {
    pthread_mutex_lock(&lock);
    size_t count = block_count(), kept = 0;
    for (size_t i = 0; i < count; i++) {
        MappedBlock block = first_block()[i];
        if (block.start || block.holds > 0)
            first_block()[kept++] = block;
        else
            bytes_append(numbers, &block.number, sizeof block.number);
    }
    blocks.size = kept * sizeof(MappedBlock);
    pthread_mutex_unlock(&lock);
    return (int64_t)(count - kept);
}
