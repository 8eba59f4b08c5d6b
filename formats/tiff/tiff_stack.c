#include "formats/tiff/tiff_stack.h"

#include <string.h>

#include "ops/core/option.h"

enum { TAG_METAMORPH_PLANES = 33629 };

static bool may_count_planes(uint16_t tag) {
    return tag == TIFFTAG_IMAGEDESCRIPTION || tag == TAG_METAMORPH_PLANES;
}

/* tifffile's description reads {"shape": [4, 23, 37], "truncated": true}. */
static int64_t planes_in_shape(const char *text, const TiffPage *page) {
    int64_t samples = 1, side = 0;
    for (text += strcspn(text, "0123456789"); scan_whole_number(&text, &side); text += strspn(text, ", "))
        if (__builtin_mul_overflow(samples, side, &samples)) return 0;
    return samples / (page->shape.width * page->shape.height * page->samples);
}

static int64_t planes_stated(const Bytes *fields, const TiffPage *page) {
    const char *text = tiff_fields_find(fields, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII).values;
    const char *images = strstr(text, "\nimages=");
    int64_t planes = tiff_fields_find(fields, TAG_METAMORPH_PLANES, TIFF_RATIONAL).count;
    if (images && strncmp(text, "ImageJ=", 7) == 0)
        scan_whole_number(&(const char *){strchr(images, '=') + 1}, &planes);
    const char *shape = strstr(text, "\"shape\"");
    if (shape && strstr(text, "\"truncated\": true")) planes = planes_in_shape(shape, page);
    return planes;
}

int64_t tiff_stack_planes(TIFF *tiff, const TiffSource *source, const TiffPage *page) {
    if (!libtiff.TIFFLastDirectory(tiff) || page->compression != COMPRESSION_NONE || page->tiled) return 0;
    /* A program that saves one plane of a stack may keep the description. Then no second plane can follow. */
    uint64_t directory = libtiff.TIFFCurrentDirOffset(tiff), start = libtiff.TIFFGetStrileOffset(tiff, 0),
             bytes = (uint64_t)tiff_page_stored_bytes(page);
    uint64_t size = (uint64_t)source->size;
    if (start >= size || start + bytes >= size || (directory > start && directory < start + 2 * bytes))
        return 0;
    Bytes fields = {0};
    tiff_fields_read(source, directory, may_count_planes, SIZE_MAX, &fields);
    int64_t planes = planes_stated(&fields, page);
    bytes_free(&fields);
    return planes;
}
