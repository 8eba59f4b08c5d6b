/* Reusable pixel buffers, in any kind of memory. */
#pragma once

#include "ops/core/error.h"
#include "ops/core/numbers.h"

/* Every buffer is aligned to this, and this many bytes on either side of it may be read.
 * That spares vector loads a special case at the ends. */
enum { BUFFER_MARGIN = 128 };

typedef struct {
    Status (*allocate)(size_t size, void **block, Error *error);
    void (*release)(void *block);
} Memory;

extern const Memory host_memory;

/* The memory that this process may use: the machine's, capped by the limit of its cgroups. */
int64_t host_memory_bytes(void);

typedef struct {
    const Memory *memory;
    uint8_t *data;
    int64_t capacity;
} Buffer;

/* Makes room for `size` bytes, and only so many may be used until the next call: AddressSanitizer checks that.
 * Growing past the capacity loses the contents. It fails if memory runs out, leaving the buffer empty. */
Status buffer_reserve(Buffer *buffer, int64_t size, Error *error);
void buffer_free(Buffer *buffer);
