#include "cli/magick/images/session.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "ops/engine/operand.h"

ImageList current_list(const Session *session) {
    int64_t start = session->starts[session->depth];
    return (ImageList){session->images ? session->images + start : NULL, session->count - start};
}

Status replace_images(Session *session, int64_t first, int64_t count, const ListedImage *images,
                      int64_t new_count, Error *error) {
    int64_t total = session->count - count + new_count;
    if (!session->images || total >= session->capacity) {
        ListedImage *larger = realloc(session->images, (size_t)(2 * total + 1) * sizeof *larger);
        if (!larger) return FAIL_MEMORY(error);
        session->images = larger;
        session->capacity = 2 * total + 1;
    }
    ImageList list = current_list(session);
    memmove(list.at + first + new_count, list.at + first + count,
            (size_t)(list.count - first - count) * sizeof *images);
    if (new_count > 0) memcpy(list.at + first, images, (size_t)new_count * sizeof *images);
    session->count = total;
    return STATUS_OK;
}

Status add_image(Session *session, ListedImage image, Error *error) {
    return replace_images(session, current_list(session).count, 0, &image, 1, error);
}

static void *remember(Bytes *list, void *pointer) {
    if (pointer) bytes_append(list, &pointer, sizeof pointer);
    return list->out_of_memory ? NULL : pointer;
}

static void *allocate(Session *session, size_t size) {
    void *block = calloc(1, size);
    if (remember(&session->blocks, block)) return block;
    free(block);
    return NULL;
}

void *session_copy(Session *session, const void *data, size_t size) {
    void *copy = allocate(session, size);
    return copy ? memcpy(copy, data, size) : NULL;
}

char *session_text(Session *session, const char *text, size_t length) {
    char *copy = allocate(session, length + 1);
    return copy && length > 0 ? memcpy(copy, text, length) : copy;
}

Operand *session_operand(Session *session) {
    Operand *operand = operand_new();
    if (remember(&session->operands, operand)) return operand;
    operand_free(operand);
    return NULL;
}

void session_drop_pixels(Session *session) {
    for (size_t i = 0; i < session->operands.size / sizeof(void *); i++)
        operand_free(((void **)session->operands.data)[i]);
    bytes_free(&session->operands);
    bytes_free(&session->stored);
}

static void leave_alone(void *block) {}

void session_clear(Session *session) {
    session_drop_pixels(session);
    tdestroy(session->filled_in_names, leave_alone);
    for (size_t i = 0; i < session->blocks.size / sizeof(void *); i++)
        free(((void **)session->blocks.data)[i]);
    for (size_t i = 0; i < session->descriptors.size / sizeof(int); i++)
        close(((int *)session->descriptors.data)[i]);
    bytes_free(&session->blocks);
    bytes_free(&session->descriptors);
    free(session->images);
    *session = (Session){session->runner};
}
