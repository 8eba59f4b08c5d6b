/* libexif, loaded when EXIF data is first shown or kept. */
#pragma once

#include <libexif/exif-data.h>

#include "ops/core/bytes.h"
#include "ops/core/library.h"

/* clang-format off */
#define LIBEXIF_FUNCTIONS(X) \
    X(exif_content_add_entry) X(exif_content_get_entry) X(exif_content_remove_entry) \
    X(exif_data_get_byte_order) X(exif_data_load_data) X(exif_data_new) X(exif_data_save_data) \
    X(exif_data_unref) X(exif_data_unset_option) X(exif_entry_new) X(exif_entry_unref) \
    X(exif_tag_get_name_in_ifd)
/* clang-format on */

extern struct Libexif { LIBEXIF_FUNCTIONS(LIBRARY_POINTER) } libexif;

/* Parses a block that starts at its TIFF header. What is damaged in it is left out, and an empty block gives
 * empty data. On success the caller frees `data` with exif_data_unref(). */
Status libexif_parse(const Bytes *block, ExifData **data, Error *error);
/* Replaces `block` with `data`, from its TIFF header on. */
Status libexif_format(ExifData *data, Bytes *block, Error *error);

static inline bool libexif_is_big_endian(ExifData *data) {
    return libexif.exif_data_get_byte_order(data) == EXIF_BYTE_ORDER_MOTOROLA;
}
