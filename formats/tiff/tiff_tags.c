#include "formats/tiff/tiff_tags.h"

#include <stdlib.h>
#include <string.h>

#include "formats/io/byte_order.h"

enum { TAG_IMAGEJ_SIZES = 50838, TAG_IMAGEJ_DATA = 50839, TAG_GDAL_METADATA = 42112, TAG_GDAL_NO_DATA = 42113 };
enum { TAGS_LIMIT = 64 << 20 };

/* The page that the tags were read from. It travels among them, as the field of tag 0. */
typedef struct {
    Shape shape;
    int64_t pages;
} Origin;

static bool is_geographic(uint16_t tag) {
    enum {
        PIXEL_SCALE = 33550,
        TIE_POINTS = 33922,
        MATRIX = 34264,
        KEYS = 34735,
        KEY_TEXT = 34737,
        RPC = 50844
    };
    return tag == PIXEL_SCALE || tag == TIE_POINTS || tag == MATRIX || (tag >= KEYS && tag <= KEY_TEXT) ||
           tag == RPC;
}

static bool describes_values(uint16_t tag) {
    return tag == TAG_GDAL_METADATA || tag == TAG_GDAL_NO_DATA;
}

/* ImageJ's pixel size is the resolution, in a unit that its description names. */
static bool is_resolution(uint16_t tag) {
    return tag == TIFFTAG_XRESOLUTION || tag == TIFFTAG_YRESOLUTION;
}

static bool describes_file(uint16_t tag) {
    return tag == TIFFTAG_IMAGEDESCRIPTION || tag == TAG_IMAGEJ_SIZES || tag == TAG_IMAGEJ_DATA;
}

static bool may_be_kept(uint16_t tag) {
    return is_geographic(tag) || describes_values(tag) || describes_file(tag) || is_resolution(tag);
}

static bool starts_with(const char *text, const char *prefix) {
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

static void swap_unaligned(uint8_t *bytes, size_t size, size_t unit) {
    for (size_t i = 0; i + unit <= size; i += unit)
        for (size_t low = i, high = i + unit - 1; low < high; low++, high--) {
            uint8_t byte = bytes[low];
            bytes[low] = bytes[high], bytes[high] = byte;
        }
}

/* ImageJ's labels, ranges and tables are in the file's byte order, though their tag says bytes. The data is a
 * header and then entries, whose sizes the other tag gives. The header is a mark, then pairs of kind and count.
 */
static void swap_imagej_data(const Bytes *fields) {
    TiffField sizes = tiff_fields_find(fields, TAG_IMAGEJ_SIZES, TIFF_LONG),
              all = tiff_fields_find(fields, TAG_IMAGEJ_DATA, TIFF_BYTE);
    const uint32_t *size = sizes.values;
    uint8_t *data = (uint8_t *)all.values;
    if (sizes.count == 0 || size[0] > all.count) return;
    swap_samples(data, size[0] / 4, 4);
    size_t at = size[0], entry = 1;
    for (size_t pair = 4; pair + 8 <= size[0]; pair += 8) {
        char kind[5] = "";
        store_number((uint8_t *)kind, 4, true, load_number(data + pair, 4, HOST_IS_BIG_ENDIAN));
        size_t unit = strcmp(kind, "rang") == 0 ? sizeof(double) : strstr("info labl prop", kind) ? 2 : 1;
        for (uint32_t left = load_number(data + pair + 4, 4, HOST_IS_BIG_ENDIAN);
             left > 0 && entry < sizes.count && at + size[entry] <= all.count; left--, at += size[entry++])
            swap_unaligned(data + at, size[entry], unit);
    }
}

void tiff_tags_read(TIFF *tiff, const TiffSource *source, const Shape *shape, int64_t pages, Bytes *tags) {
    Bytes fields = {0};
    tiff_fields_read(source, libtiff.TIFFCurrentDirOffset(tiff), may_be_kept, TAGS_LIMIT, &fields);
    if (source->big_endian != HOST_IS_BIG_ENDIAN) swap_imagej_data(&fields);
    const char *description = tiff_fields_find(&fields, TIFFTAG_IMAGEDESCRIPTION, TIFF_ASCII).values;
    bool is_imagej = starts_with(description, "ImageJ="),
         is_described = is_imagej || strstr(description, "OME>");
    TiffField field;
    for (size_t at = 0; tiff_fields_next(&fields, &at, &field);)
        if (describes_file(field.tag) ? is_described : !is_resolution(field.tag) || is_imagej)
            tiff_fields_add(tags, field);
    if (tags->size > 0) {
        Origin origin;
        memset(&origin, 0, sizeof origin); /* its padding is compared too */
        origin.shape.width = shape->width, origin.shape.height = shape->height;
        origin.shape.channels = shape->channels, origin.shape.type = shape->type;
        origin.pages = !is_described ? 0 : pages > 0 ? pages : libtiff.TIFFNumberOfDirectories(tiff);
        tiff_fields_add(tags, (TiffField){0, TIFF_UNDEFINED, sizeof origin, &origin});
    }
    tags->out_of_memory |= fields.out_of_memory;
    bytes_free(&fields);
}

double tiff_tags_no_data(const Bytes *tags) {
    return strtod(tiff_fields_find(tags, TAG_GDAL_NO_DATA, TIFF_ASCII).values, NULL);
}

/* In an uncompressed file, ImageJ takes "images" to mean that the planes lie end to end, which ours do not.
 * The display range and the calibration hold only for the old values. */
static bool is_false_line(const char *line, bool is_compressed, bool has_new_values) {
    if (starts_with(line, "images=")) return !is_compressed;
    return has_new_values && (starts_with(line, "min=") || starts_with(line, "max=") ||
                              starts_with(line, "vunit=") || (line[0] == 'c' && line[1] && line[2] == '='));
}

static void set_description(TIFF *tiff, const char *text, bool has_new_values) {
    uint16_t compression = COMPRESSION_NONE;
    libtiff.TIFFGetField(tiff, TIFFTAG_COMPRESSION, &compression);
    bool is_imagej = starts_with(text, "ImageJ=");
    Bytes kept = {0};
    for (size_t length = 0; *text; text += length) {
        length = strcspn(text, "\n");
        length += text[length] != '\0';
        if (!is_imagej || !is_false_line(text, compression != COMPRESSION_NONE, has_new_values))
            bytes_append(&kept, text, length);
    }
    bytes_append(&kept, "", 1);
    if (!kept.out_of_memory) libtiff.TIFFSetField(tiff, TIFFTAG_IMAGEDESCRIPTION, kept.data);
    bytes_free(&kept);
}

static void set_field(TIFF *tiff, const TiffField *field, bool has_new_values) {
    if (field->tag == TIFFTAG_IMAGEDESCRIPTION) {
        set_description(tiff, field->values, has_new_values);
    } else if (is_resolution(field->tag)) {
        const uint32_t *fraction = field->values;
        if (field->type != TIFF_RATIONAL || fraction[1] == 0) return;
        libtiff.TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_NONE);
        libtiff.TIFFSetField(tiff, field->tag, (double)fraction[0] / fraction[1]);
    } else if (field->type != TIFF_RATIONAL && field->type != TIFF_SRATIONAL &&
               !libtiff.TIFFFindField(tiff, field->tag, TIFF_ANY)) {
        /* A tag that libtiff knows by now is a repeated one, perhaps of another type. */
        TIFFFieldInfo info = {field->tag,   TIFF_VARIABLE2, TIFF_VARIABLE2, field->type,
                              FIELD_CUSTOM, true,           true,           "kept"};
        libtiff.TIFFMergeFieldInfo(tiff, &info, 1);
        libtiff.TIFFSetField(tiff, field->tag, field->count, field->values);
    }
}

const char *tiff_tags_set(TIFF *tiff, const Shape *shape, const Metadata *metadata, int64_t *pages) {
    if (metadata->tags.size == 0) return NULL;
    const Origin *origin = tiff_fields_find(&metadata->tags, 0, TIFF_UNDEFINED).values;
    if (metadata->edit == EDIT_GEOMETRY || shape->width != origin->shape.width ||
        shape->height != origin->shape.height)
        return "the input's ImageJ, OME or GeoTIFF tags are dropped, because its geometry has changed";
    bool has_new_values = metadata->edit != EDIT_NONE,
         has_new_layout = shape->channels != origin->shape.channels || shape->type != origin->shape.type;
    const char *warning = NULL;
    TiffField field;
    for (size_t at = 0; tiff_fields_next(&metadata->tags, &at, &field) && field.tag != 0;) {
        if (describes_values(field.tag) && has_new_values)
            warning =
                "the input's GDAL statistics or no-data value are dropped, because its values have changed";
        else if (describes_file(field.tag) && has_new_layout)
            warning =
                "the input's ImageJ or OME description is dropped, because its channels or type have changed";
        else if (describes_file(field.tag) && !pages)
            continue;
        else if (!is_resolution(field.tag) || metadata->x_dpi == 0)
            set_field(tiff, &field, has_new_values);
    }
    if (pages && !has_new_layout) *pages = origin->pages;
    return warning;
}

bool tiff_tags_withdraw_description(TIFF *tiff) {
    if (!libtiff.TIFFSetDirectory(tiff, 0)) return false;
    static const uint16_t tags[] = {TIFFTAG_IMAGEDESCRIPTION, TAG_IMAGEJ_SIZES, TAG_IMAGEJ_DATA};
    for (size_t i = 0; i < COUNT_OF(tags); i++)
        libtiff.TIFFUnsetField(tiff, tags[i]);
    return libtiff.TIFFRewriteDirectory(tiff);
}
