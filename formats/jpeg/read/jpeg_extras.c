#include "formats/jpeg/read/jpeg_extras.h"

#include <string.h>

#include "formats/io/byte_order.h"

static const char LABEL[] = "MPF";

enum { INDEX_MARKER = JPEG_APP0 + 2, FIELD_BYTES = 12, TAG_PICTURES = 0xb002 };
enum { PICTURE_BYTES = 16, CLASS_PREVIEW = 1 };

/* `list` and `size` say where the entries lie in the index. Each has a type, a size and an offset. */
static bool lists_extra_picture(FileView index, bool big_endian, int64_t list, int64_t size,
                                int64_t file_size) {
    for (int64_t at = list + PICTURE_BYTES; at < min64(list + size, index.size); at += PICTURE_BYTES) {
        int64_t bytes = number_in(index, at + 4, 4, big_endian),
                offset = number_in(index, at + 8, 4, big_endian);
        bool is_preview = (number_in(index, at, 4, big_endian) >> 16 & 0xff) == CLASS_PREVIEW;
        if (!is_preview && bytes > 0 && offset + bytes <= file_size) return true;
    }
    return false;
}

/* The index is laid out as a TIFF directory. */
static bool has_extra_picture(FileView index, int64_t file_size) {
    bool big_endian = index.data[0] == 'M';
    int64_t directory = number_in(index, 4, 4, big_endian), fields = number_in(index, directory, 2, big_endian);
    for (int64_t at = directory + 2; fields-- > 0 && at < index.size; at += FIELD_BYTES)
        if (number_in(index, at, 2, big_endian) == TAG_PICTURES)
            return lists_extra_picture(index, big_endian, number_in(index, at + 8, 4, big_endian),
                                       number_in(index, at + 4, 4, big_endian), file_size);
    return false;
}

bool jpeg_has_extra_pictures(const struct jpeg_decompress_struct *jpeg, int64_t file_size) {
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker; marker = marker->next) {
        int64_t size = (int64_t)marker->data_length - (int64_t)sizeof LABEL;
        if (marker->marker == INDEX_MARKER && size > 0 && memcmp(marker->data, LABEL, sizeof LABEL) == 0)
            return has_extra_picture((FileView){marker->data + sizeof LABEL, size}, file_size);
    }
    return false;
}
