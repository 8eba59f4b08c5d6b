#include "ops/core/metadata.h"

static Status copy_block(Bytes *to, const Bytes *from, Error *error) {
    TRY(bytes_status(from, error));
    if (from->size > 0) bytes_append(to, from->data, from->size);
    return bytes_status(to, error);
}

Metadata metadata_without_blocks(const Metadata *metadata) {
    Metadata bare = *metadata;
    bare.icc = bare.exif = bare.xmp = bare.iptc = bare.texts = bare.tags = (Bytes){0};
    return bare;
}

Status metadata_copy(Metadata *to, const Metadata *from, Error *error) {
    metadata_free(to);
    *to = metadata_without_blocks(from);
    TRY(copy_block(&to->icc, &from->icc, error));
    TRY(copy_block(&to->exif, &from->exif, error));
    TRY(copy_block(&to->xmp, &from->xmp, error));
    TRY(copy_block(&to->iptc, &from->iptc, error));
    TRY(copy_block(&to->texts, &from->texts, error));
    return copy_block(&to->tags, &from->tags, error);
}

bool metadata_has_descriptions(const Metadata *metadata) {
    return metadata->exif.size + metadata->xmp.size + metadata->iptc.size + metadata->texts.size > 0;
}

void metadata_drop_descriptions(Metadata *metadata) {
    bytes_free(&metadata->exif);
    bytes_free(&metadata->xmp);
    bytes_free(&metadata->iptc);
    bytes_free(&metadata->texts);
}

void metadata_drop_blocks(Metadata *metadata) {
    metadata_drop_descriptions(metadata);
    bytes_free(&metadata->icc);
    bytes_free(&metadata->tags);
}

void metadata_free(Metadata *metadata) {
    metadata_drop_blocks(metadata);
    *metadata = (Metadata){0};
}
