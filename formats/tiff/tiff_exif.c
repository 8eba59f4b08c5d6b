#include "formats/tiff/tiff_exif.h"

#include <string.h>

#include "formats/io/byte_order.h"

/* libexif reads 64 KiB, which three directories share. */
enum { DIRECTORY_LIMIT = 20 << 10, HEADER_SIZE = 8 };
enum { TAG_INTEROPERABILITY = 40965 };

static const uint16_t pointer_tags[] = {TIFFTAG_EXIFIFD, TIFFTAG_GPSIFD};

static bool is_text_tag(uint16_t tag) {
    return tag == TIFFTAG_DOCUMENTNAME || tag == TIFFTAG_IMAGEDESCRIPTION || tag == TIFFTAG_MAKE ||
           tag == TIFFTAG_MODEL || tag == TIFFTAG_SOFTWARE || tag == TIFFTAG_DATETIME ||
           tag == TIFFTAG_ARTIST || tag == TIFFTAG_COPYRIGHT;
}

static bool is_main_tag(uint16_t tag) {
    return is_text_tag(tag) || tag == TIFFTAG_EXIFIFD || tag == TIFFTAG_GPSIFD;
}

/* These two hold offsets, which would be false in a copy. */
static bool can_move(uint16_t tag) {
    return tag != EXIFTAG_MAKERNOTE && tag != TAG_INTEROPERABILITY;
}

/* ImageJ, OME and tifffile keep the layout of the old file there. */
static bool describes_layout(const TiffField *field) {
    const char *text = field->values;
    return field->tag == TIFFTAG_IMAGEDESCRIPTION &&
           (text[0] == '<' || text[0] == '{' || strncmp(text, "ImageJ=", 7) == 0);
}

/* Copies the directory that `tag` points to, and returns its new offset, or 0 if there is none. */
static uint64_t copy_directory(const TiffSource *source, const Bytes *main, uint16_t tag, bool to_bigtiff,
                               uint64_t base, Bytes *out) {
    TiffField pointer = tiff_fields_find(main, tag, TIFF_LONG);
    Bytes fields = {0};
    if (pointer.count == 1)
        tiff_fields_read(source, *(const uint32_t *)pointer.values, can_move, DIRECTORY_LIMIT, &fields);
    uint64_t offset = fields.size > 0 ? tiff_fields_format(&fields, to_bigtiff, base, out) : 0;
    bytes_free(&fields);
    return offset;
}

void tiff_exif_read(const TiffSource *source, uint64_t offset, Bytes *block) {
    Bytes main = {0}, kept = {0};
    tiff_fields_read(source, offset, is_main_tag, DIRECTORY_LIMIT, &main);
    TiffField field;
    for (size_t at = 0; tiff_fields_next(&main, &at, &field);)
        if (field.type == TIFF_ASCII && is_text_tag(field.tag) && !describes_layout(&field))
            tiff_fields_add(&kept, field);
    bytes_append(block, HOST_IS_BIG_ENDIAN ? "MM\0*\0\0\0\0" : "II*\0\0\0\0\0", HEADER_SIZE);
    for (size_t i = 0; i < COUNT_OF(pointer_tags); i++) {
        uint32_t copy = (uint32_t)copy_directory(source, &main, pointer_tags[i], false, 0, block);
        if (copy) tiff_fields_add(&kept, (TiffField){pointer_tags[i], TIFF_LONG, 1, &copy});
    }
    uint32_t first = (uint32_t)tiff_fields_format(&kept, false, 0, block);
    if (!block->out_of_memory) memcpy(block->data + 4, &first, sizeof first);
    if (kept.size == 0) bytes_free(block);
    bytes_free(&main);
    bytes_free(&kept);
}

void tiff_exif_set(TIFF *tiff, const Bytes *block, uint64_t base, Bytes *directories) {
    if (block->size < HEADER_SIZE) return;
    Input borrowed = input_from_bytes(*block);
    TiffSource source = {&borrowed, (int64_t)block->size, .big_endian = block->data[0] == 'M'};
    Bytes main = {0};
    tiff_fields_read(&source, load_number(block->data + 4, 4, source.big_endian), is_main_tag, SIZE_MAX, &main);
    TiffField field;
    for (size_t at = 0; tiff_fields_next(&main, &at, &field);)
        if (field.type == TIFF_ASCII && is_text_tag(field.tag) && !describes_layout(&field))
            libtiff.TIFFSetField(tiff, field.tag, field.values);
    for (size_t i = 0; i < COUNT_OF(pointer_tags); i++) {
        uint64_t copy =
            copy_directory(&source, &main, pointer_tags[i], libtiff.TIFFIsBigTIFF(tiff), base, directories);
        if (copy) libtiff.TIFFSetField(tiff, pointer_tags[i], copy);
    }
    directories->out_of_memory |= main.out_of_memory;
    bytes_free(&main);
}
