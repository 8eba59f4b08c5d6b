/* Reads the same bytes as EXIF, XMP and IPTC data, and rewrites each for a result. */
#include <stdlib.h>

#include "formats/core/exif.h"
#include "formats/core/result_metadata.h"
#include "formats/metadata/exif_fields.h"
#include "formats/metadata/iptc.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Metadata metadata = {0};
    exif_read(data, size, &metadata);
    if (metadata.orientation < 0 || metadata.orientation > 8) abort();
    bytes_append(&metadata.exif, data, size);
    bytes_append(&metadata.xmp, data, size);
    iptc_from_resources(&metadata.exif, &metadata.iptc);
    Field fields[EXIF_FIELD_COUNT];
    Error error;
    exif_fields(&metadata, fields, &error);
    Shape shape = picture_shape(6, 5, 3, 255);
    const char *warning = NULL;
    keep_result_metadata(&metadata, &shape, &(MetadataChoice){.keep = KEEP_ALL}, &warning, &error);
    metadata_free(&metadata);
    return 0;
}
