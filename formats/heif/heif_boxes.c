#include "formats/heif/heif_boxes.h"

#include <string.h>

enum { NAME_SIZE = 4, BOX_HEADER_SIZE = 8 };

bool heif_has_brand(Input *input, const char *brands) {
    enum { LONGEST_LIST = 256 };
    const uint8_t *box = NULL;
    if (input_peek(input, BOX_HEADER_SIZE, &box) < BOX_HEADER_SIZE || memcmp(box + 4, "ftyp", NAME_SIZE) != 0)
        return false;
    size_t size = input_peek(input, (size_t)min64(load_number(box, 4, true), LONGEST_LIST), &box);
    for (size_t at = BOX_HEADER_SIZE; at + NAME_SIZE <= size; at += NAME_SIZE)
        for (const char *brand = brands; *brand; brand += NAME_SIZE)
            if (memcmp(box + at, brand, NAME_SIZE) == 0) return true;
    return false;
}

/* Only the boxes that hold an image count. Some phones append data of their own, which is not in boxes. */
static bool is_cut_short(FileView file) {
    enum { SIZE_FOLLOWS = 1 };
    bool has_description = false;
    for (int64_t at = 0, size = 0; at + BOX_HEADER_SIZE <= file.size; at += size) {
        const uint8_t *name = file.data + at + 4;
        bool describes = memcmp(name, "meta", NAME_SIZE) == 0 || memcmp(name, "moov", NAME_SIZE) == 0;
        size = number_in(file, at, 4, true);
        if (size == SIZE_FOLLOWS)
            size = (int64_t)(number_in(file, at + 8, 4, true) & INT32_MAX) << 32 |
                   number_in(file, at + 12, 4, true);
        if (size < BOX_HEADER_SIZE) return false;
        if (size > file.size - at) return !has_description || describes || memcmp(name, "mdat", NAME_SIZE) == 0;
        has_description |= describes;
    }
    return !has_description;
}

Status heif_view_file(CanvasDecoder *decoder, const char *part, FileView *file, Error *error) {
    TRY(canvas_view_file(decoder, file, error));
    return is_cut_short(*file) ? input_truncated(decoder->base.input, part, error) : STATUS_OK;
}
