#include "ops/core/buffer.h"

#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "ops/core/cgroup.h"

#ifdef __SANITIZE_ADDRESS__
#include <sanitizer/asan_interface.h>
#endif

enum { PAGE = 4 << 10, HUGE_PAGE = 2 << 20, MANY_PAGES = 16 * PAGE, MOST_SPARE_BYTES = 8 << 20 };

/* One call gets pages sooner than a fault for each would. */
static void fault_in(uint8_t *start, size_t size) {
    size_t skipped = -(uintptr_t)start % PAGE;
    if (size >= MANY_PAGES) madvise(start + skipped, size - skipped, MADV_POPULATE_WRITE);
}

static Status allocate_on_host(size_t size, void **block, Error *error) {
    /* Huge pages make the first touch of a large buffer several times cheaper. */
    bool large = size >= HUGE_PAGE;
    if (posix_memalign(block, large ? HUGE_PAGE : BUFFER_MARGIN, size) != 0)
        return FAIL(error, "out of memory: %zu MB are needed at once", size / 1000000 + 1);
    if (large) madvise(*block, size, MADV_HUGEPAGE);
    fault_in((uint8_t *)*block + size / HUGE_PAGE * HUGE_PAGE, size % HUGE_PAGE);
    return STATUS_OK;
}

const Memory host_memory = {allocate_on_host, free};

int64_t host_memory_bytes(void) {
    int64_t installed = sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE);
    return min64(installed, cgroup_memory_bytes(&own_cgroups));
}

/* Has AddressSanitizer, if it is built in, treat the buffer as if it had been allocated for `size` bytes. */
static void allow_only(const Buffer *buffer, int64_t size) {
#ifdef __SANITIZE_ADDRESS__
    int64_t allowed = round_up(size, 16);
    ASAN_UNPOISON_MEMORY_REGION(buffer->data + BUFFER_MARGIN, (size_t)allowed);
    ASAN_POISON_MEMORY_REGION(buffer->data + BUFFER_MARGIN + allowed, (size_t)(buffer->capacity - allowed));
#endif
}

Status buffer_reserve(Buffer *buffer, int64_t size, Error *error) {
    if (buffer->data && size <= buffer->capacity) {
        allow_only(buffer, size);
        return STATUS_OK;
    }
    /* A batch's files differ in size, and to free a card's or pinned memory stalls every thread. */
    bool gets_spare = buffer->data && buffer->memory != &host_memory;
    int64_t capacity = round_up(size + (gets_spare ? min64(size / 2, MOST_SPARE_BYTES) : 0), 16);
    buffer_free(buffer);
    void *block = NULL;
    TRY(buffer->memory->allocate((size_t)(BUFFER_MARGIN + capacity + BUFFER_MARGIN), &block, error));
    buffer->data = (uint8_t *)block + BUFFER_MARGIN;
    buffer->capacity = capacity;
    allow_only(buffer, size);
    return STATUS_OK;
}

void buffer_free(Buffer *buffer) {
    if (buffer->data) {
        allow_only(buffer, buffer->capacity);
        buffer->memory->release(buffer->data - BUFFER_MARGIN);
    }
    buffer->data = NULL;
    buffer->capacity = 0;
}
