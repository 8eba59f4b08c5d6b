/* Whole images that a stage reads besides its first input: an overlay, a reference, or all that a collector
 * has gathered. They lie in one block on the host, which goes to the device once however many stages use it. */
#pragma once

#include <pthread.h>

#include "ops/engine/backend.h"

typedef struct {
    Shape shape;
    int64_t offset;   /* of its pixels from `band->operand`; a multiple of 16 */
    const char *name; /* the file that it came from; borrowed */
    Metadata metadata;
    int64_t summed; /* if not 0, its samples are doubles: the sums of this many images of `shape` */
} OperandImage;

/* One thread adds the images. After that, any number of threads may use the operand. */
struct Operand {
    int64_t count;
    Bytes images, pixels;
    bool keeps_descriptions; /* of every image, since each may yet be written by itself */
    pthread_mutex_t lock;    /* over the next two */
    Buffer on_device[2];     /* a command that loses its server goes on with a second device */
    Operand *converted;      /* the same images in other layouts, as a list */
    uint64_t conversion_key; /* tells the members of that list apart */
};

/* NULL when memory runs out. */
Operand *operand_new(void);
/* Frees its converted copies too. It takes NULL. */
void operand_free(Operand *operand);

/* Adds an image. The caller fills `*pixels`, which moves when the next one is added. */
Status operand_add(Operand *operand, const Shape *shape, const Metadata *metadata, const char *name,
                   uint8_t **pixels, Error *error);

/* The same, for an image that `model` describes but for its offset. */
Status operand_add_like(Operand *operand, const OperandImage *model, uint8_t **pixels, Error *error);
/* Drops all but the first `count` images, and keeps their room for later ones. */
void operand_truncate(Operand *operand, int64_t count);

/* Moves all images of `from` to the end of `to`. Descriptions such as EXIF data could outweigh many
 * thumbnails, so only the first image is sure to keep its own, unless `to->keeps_descriptions`. */
Status operand_take(Operand *to, Operand *from, Error *error);

const OperandImage *operand_image(const Operand *operand, int64_t index);
const uint8_t *operand_pixels(const Operand *operand, int64_t index);

/* Gives the place of the pixels in the back end's memory. The first call for a card copies them there. */
Status operand_upload(Operand *operand, const Backend *backend, void *stream, const uint8_t **pixels,
                      Error *error);
