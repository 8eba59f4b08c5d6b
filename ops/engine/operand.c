#include "ops/engine/operand.h"

#include <stdlib.h>
#include <string.h>

#include "ops/core/samples.h"

Operand *operand_new(void) {
    Operand *operand = calloc(1, sizeof *operand);
    if (operand) pthread_mutex_init(&operand->lock, NULL);
    return operand;
}

void operand_truncate(Operand *operand, int64_t count) {
    while (operand->count > count) {
        OperandImage *image = (OperandImage *)operand->images.data + --operand->count;
        metadata_free(&image->metadata);
        operand->images.size -= sizeof *image;
        operand->pixels.size = (size_t)image->offset + BUFFER_MARGIN + BUFFER_MARGIN;
    }
}

static void free_images(Operand *operand) {
    operand_truncate(operand, 0);
    bytes_free(&operand->images);
    bytes_free(&operand->pixels);
}

void operand_free(Operand *operand) {
    if (!operand) return;
    operand_free(operand->converted);
    free_images(operand);
    buffer_free(&operand->on_device[0]);
    buffer_free(&operand->on_device[1]);
    pthread_mutex_destroy(&operand->lock);
    free(operand);
}

/* The block starts and ends with a margin. */
static int64_t bytes_held(const Operand *operand) {
    return (int64_t)operand->pixels.size - BUFFER_MARGIN - BUFFER_MARGIN;
}

static int64_t pixels_size(const OperandImage *image) {
    return image->summed ? image_samples(&image->shape) * (int64_t)sizeof(double) : image_bytes(&image->shape);
}

Status operand_add_like(Operand *operand, const OperandImage *model, uint8_t **pixels, Error *error) {
    if (operand->pixels.size == 0) bytes_extend(&operand->pixels, BUFFER_MARGIN + BUFFER_MARGIN);
    int64_t offset = bytes_held(operand);
    bytes_extend(&operand->pixels, (size_t)round_up(pixels_size(model), 16));
    TRY(bytes_status(&operand->pixels, error));
    OperandImage *image = (OperandImage *)bytes_extend(&operand->images, sizeof *image);
    if (!image) return FAIL_MEMORY(error);
    *image = (OperandImage){model->shape, offset, model->name, .summed = model->summed};
    operand->count++;
    *pixels = operand->pixels.data + BUFFER_MARGIN + offset;
    return metadata_copy(&image->metadata, &model->metadata, error);
}

Status operand_add(Operand *operand, const Shape *shape, const Metadata *metadata, const char *name,
                   uint8_t **pixels, Error *error) {
    return operand_add_like(operand, &(OperandImage){*shape, 0, name, *metadata}, pixels, error);
}

Status operand_take(Operand *to, Operand *from, Error *error) {
    if (to->count == 0) {
        free_images(to);
        to->count = from->count, to->images = from->images, to->pixels = from->pixels;
        from->count = 0, from->images = from->pixels = (Bytes){0};
    }
    for (int64_t i = 0; i < from->count; i++) {
        OperandImage *image = (OperandImage *)from->images.data + i;
        if (!to->keeps_descriptions) metadata_drop_descriptions(&image->metadata);
        uint8_t *pixels = NULL;
        TRY(operand_add_like(to, image, &pixels, error));
        memcpy(pixels, operand_pixels(from, i), (size_t)pixels_size(image));
    }
    free_images(from);
    return STATUS_OK;
}

const OperandImage *operand_image(const Operand *operand, int64_t index) {
    return (const OperandImage *)operand->images.data + index;
}

const uint8_t *operand_pixels(const Operand *operand, int64_t index) {
    return operand->pixels.data + BUFFER_MARGIN + operand_image(operand, index)->offset;
}

static Status copy_to_device(const Operand *operand, Buffer *copy, const Backend *backend, void *stream,
                             Error *error) {
    copy->memory = backend->memory;
    TRY(buffer_reserve(copy, bytes_held(operand), error));
    TRY(backend->copy(stream, copy->data, operand_pixels(operand, 0), bytes_held(operand), error));
    return backend->wait(stream, error);
}

Status operand_upload(Operand *operand, const Backend *backend, void *stream, const uint8_t **pixels,
                      Error *error) {
    *pixels = operand_pixels(operand, 0);
    if (!backend->staging) return STATUS_OK;
    pthread_mutex_lock(&operand->lock);
    Buffer *copy = &operand->on_device[0];
    if (copy->memory && copy->memory != backend->memory) copy++;
    Status status = copy->data ? STATUS_OK : copy_to_device(operand, copy, backend, stream, error);
    if (status != STATUS_OK) buffer_free(copy);
    *pixels = copy->data;
    pthread_mutex_unlock(&operand->lock);
    return status;
}
