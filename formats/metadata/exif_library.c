#include "formats/metadata/exif_library.h"

#include <stdlib.h>

struct Libexif libexif;
static Library library = {.purpose = "EXIF data",
                          .soname = "libexif.so.12",
                          .package = "libexif12",
                          LIBRARY_FUNCTIONS(LIBEXIF_FUNCTIONS, libexif)};

/* libexif reads and writes the data as a JPEG file holds it, behind this label. */
static const char label[] = "Exif\0";

Status libexif_parse(const Bytes *block, ExifData **data, Error *error) {
    TRY(library_load(&library, error));
    Bytes labelled = {0};
    bytes_append(&labelled, label, sizeof label);
    bytes_append(&labelled, block->data, block->size);
    *data = labelled.out_of_memory ? NULL : libexif.exif_data_new();
    if (*data) {
        /* It would invent every field that the standard requires and the file lacks, and drop those
         * that it does not know. */
        libexif.exif_data_unset_option(*data, EXIF_DATA_OPTION_FOLLOW_SPECIFICATION |
                                                  EXIF_DATA_OPTION_IGNORE_UNKNOWN_TAGS);
        libexif.exif_data_load_data(*data, labelled.data, (unsigned)min64((int64_t)labelled.size, INT32_MAX));
    }
    bytes_free(&labelled);
    return *data ? STATUS_OK : FAIL_MEMORY(error);
}

Status libexif_format(ExifData *data, Bytes *block, Error *error) {
    unsigned char *labelled = NULL;
    unsigned size = 0;
    libexif.exif_data_save_data(data, &labelled, &size);
    bytes_free(block);
    if (labelled && size > sizeof label) bytes_append(block, labelled + sizeof label, size - sizeof label);
    free(labelled);
    return block->size > 0 ? STATUS_OK : FAIL_MEMORY(error);
}
