#include "ops/core/metadata.h"

#include <string.h>

static Status copy_block(Bytes *to, const Bytes *from, Error *error) {
    TRY(bytes_status(from, error));
    if (from->size > 0) bytes_append(to, from->data, from->size);
    return bytes_status(to, error);
}

Status metadata_copy(Metadata *to, const Metadata *from, Error *error) {
    metadata_free(to);
    *to = *from;
    to->icc = to->exif = to->xmp = to->tags = (Bytes){0};
    TRY(copy_block(&to->icc, &from->icc, error));
    TRY(copy_block(&to->exif, &from->exif, error));
    TRY(copy_block(&to->tags, &from->tags, error));
    return copy_block(&to->xmp, &from->xmp, error);
}

bool metadata_equal(const Metadata *a, const Metadata *b) {
    return bytes_equal(&a->icc, &b->icc) && bytes_equal(&a->exif, &b->exif) && bytes_equal(&a->xmp, &b->xmp) &&
           bytes_equal(&a->tags, &b->tags) && a->x_dpi == b->x_dpi && a->y_dpi == b->y_dpi &&
           a->orientation == b->orientation && a->timing.is_known == b->timing.is_known &&
           a->timing.delay_ms == b->timing.delay_ms && a->timing.plays == b->timing.plays &&
           memcmp(a->jpeg_channels, b->jpeg_channels, sizeof a->jpeg_channels) == 0;
}

void metadata_free(Metadata *metadata) {
    bytes_free(&metadata->icc);
    bytes_free(&metadata->exif);
    bytes_free(&metadata->xmp);
    bytes_free(&metadata->tags);
    *metadata = (Metadata){0};
}
