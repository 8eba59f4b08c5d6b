#include "ops/core/metadata.h"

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

void metadata_free(Metadata *metadata) {
    bytes_free(&metadata->icc);
    bytes_free(&metadata->exif);
    bytes_free(&metadata->xmp);
    bytes_free(&metadata->tags);
    *metadata = (Metadata){0};
}
