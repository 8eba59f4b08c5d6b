#include "ops/core/bytes.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

uint8_t *bytes_extend(Bytes *bytes, size_t count) {
    if (!bytes->data || count > bytes->capacity - bytes->size) {
        size_t capacity = bytes->size + count + bytes->capacity + 64;
        uint8_t *data = realloc(bytes->data, capacity);
        if (!data) {
            bytes->out_of_memory = true;
            return NULL;
        }
        bytes->data = data;
        bytes->capacity = capacity;
    }
    bytes->size += count;
    return bytes->data + bytes->size - count;
}

void bytes_append(Bytes *bytes, const void *data, size_t count) {
    uint8_t *room = bytes_extend(bytes, count);
    if (room && count > 0) memcpy(room, data, count);
}

void bytes_printf(Bytes *bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    size_t length = (size_t)vsnprintf(NULL, 0, format, arguments);
    va_end(arguments);
    char *room = (char *)bytes_extend(bytes, length + 1);
    if (!room) return;
    va_start(arguments, format);
    vsnprintf(room, length + 1, format, arguments);
    va_end(arguments);
    bytes->size--;
}

Status bytes_status(const Bytes *bytes, Error *error) {
    return bytes->out_of_memory ? FAIL_MEMORY(error) : STATUS_OK;
}

bool bytes_equal(const Bytes *a, const Bytes *b) {
    return a->size == b->size && (a->size == 0 || memcmp(a->data, b->data, a->size) == 0);
}

void bytes_free(Bytes *bytes) {
    free(bytes->data);
    *bytes = (Bytes){0};
}
