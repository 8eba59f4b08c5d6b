#include <stdlib.h>

#include "formats/core/exif.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    Metadata metadata = {0};
    exif_read(data, size, &metadata);
    if (metadata.orientation < 0 || metadata.orientation > 8) abort();
    return 0;
}
