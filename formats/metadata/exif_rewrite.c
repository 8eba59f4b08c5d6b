#include "formats/metadata/exif_rewrite.h"

#include <math.h>
#include <stdlib.h>

#include "formats/io/byte_order.h"
#include "formats/metadata/exif_library.h"
#include "formats/metadata/keep.h"

/* The main directory also says how the old file stored its pixels, so only these are taken from it. */
static bool describes_the_work(ExifTag tag) {
    enum { TAG_HOST_COMPUTER = 0x13c, TAG_RATING = 0x4746, TAG_RATING_PERCENT = 0x4749 };
    return tag == (ExifTag)TAG_HOST_COMPUTER || tag == (ExifTag)TAG_RATING ||
           tag == (ExifTag)TAG_RATING_PERCENT || tag == EXIF_TAG_MAKE || tag == EXIF_TAG_MODEL ||
           tag == EXIF_TAG_SOFTWARE || tag == EXIF_TAG_DATE_TIME || tag == EXIF_TAG_IMAGE_DESCRIPTION ||
           tag == EXIF_TAG_DOCUMENT_NAME || (tag >= EXIF_TAG_XP_TITLE && tag <= EXIF_TAG_XP_SUBJECT);
}

static bool counts_in_pixels(ExifTag tag) {
    return tag == EXIF_TAG_SUBJECT_AREA || tag == EXIF_TAG_SUBJECT_LOCATION ||
           (tag >= EXIF_TAG_FOCAL_PLANE_X_RESOLUTION && tag <= EXIF_TAG_FOCAL_PLANE_RESOLUTION_UNIT);
}

static bool is_kept(const Metadata *metadata, unsigned keep, ExifIfd directory, ExifTag tag) {
    /* A private field could hide a position, as a maker's note can. */
    if (directory != EXIF_IFD_0 && !libexif.exif_tag_get_name_in_ifd(tag, directory)) return false;
    if (directory == EXIF_IFD_GPS) return keep & KEEP_GPS;
    if (directory == EXIF_IFD_0 && (tag == EXIF_TAG_COPYRIGHT || tag == EXIF_TAG_ARTIST))
        return keep & (KEEP_COPYRIGHT | KEEP_EXIF);
    if (!(keep & KEEP_EXIF) || directory == EXIF_IFD_1) return false;
    if (directory == EXIF_IFD_0) return describes_the_work(tag);
    /* Both name a colour space, which an op may have left for the one of the present profile. */
    if (directory == EXIF_IFD_INTEROPERABILITY || tag == EXIF_TAG_COLOR_SPACE)
        return metadata->icc.size == 0 || metadata->edit == EDIT_NONE;
    if (counts_in_pixels(tag)) return metadata->edit != EDIT_GEOMETRY;
    /* A maker's note may hide a preview or a position, and its offsets break when it moves. */
    return tag != EXIF_TAG_MAKER_NOTE && tag != EXIF_TAG_COMPRESSED_BITS_PER_PIXEL &&
           tag != EXIF_TAG_PIXEL_X_DIMENSION && tag != EXIF_TAG_PIXEL_Y_DIMENSION;
}

/* Returns how many fields are left. */
static unsigned remove_fields(ExifData *data, const Metadata *metadata, unsigned keep) {
    unsigned left = 0;
    data->size = 0; /* of the preview */
    for (ExifIfd directory = EXIF_IFD_0; directory < EXIF_IFD_COUNT; directory++) {
        ExifContent *content = data->ifd[directory];
        for (unsigned i = content->count; i-- > 0;)
            if (!is_kept(metadata, keep, directory, content->entries[i]->tag))
                libexif.exif_content_remove_entry(content, content->entries[i]);
        left += content->count;
    }
    return left;
}

/* Adds a field of one short, long or rational number. Returns false if memory runs out. */
static bool add_number(ExifData *data, ExifIfd directory, ExifTag tag, ExifFormat format, double value) {
    ExifEntry *entry = libexif.exif_entry_new();
    if (!entry) return false;
    entry->tag = tag;
    entry->format = format;
    entry->components = 1;
    entry->size = format == EXIF_FORMAT_SHORT ? 2 : format == EXIF_FORMAT_LONG ? 4 : 8;
    entry->data = malloc(entry->size);
    bool added = entry->data != NULL, big_endian = libexif_is_big_endian(data);
    if (added) {
        uint32_t denominator = format == EXIF_FORMAT_RATIONAL && value < 1e6 ? 100 : 1;
        store_number(entry->data, entry->size == 2 ? 2 : 4, big_endian, (uint32_t)lround(value * denominator));
        if (format == EXIF_FORMAT_RATIONAL) store_number(entry->data + 4, 4, big_endian, denominator);
        libexif.exif_content_add_entry(data->ifd[directory], entry);
    }
    libexif.exif_entry_unref(entry);
    return added;
}

static bool describe_result(ExifData *data, const Metadata *metadata, const Shape *shape) {
    enum { UNIT_INCH = 2 };
    double orientation = metadata->orientation > 1 ? metadata->orientation : 1;
    return add_number(data, EXIF_IFD_0, EXIF_TAG_ORIENTATION, EXIF_FORMAT_SHORT, orientation) &&
           add_number(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_X_DIMENSION, EXIF_FORMAT_LONG,
                      (double)shape->width) &&
           add_number(data, EXIF_IFD_EXIF, EXIF_TAG_PIXEL_Y_DIMENSION, EXIF_FORMAT_LONG,
                      (double)shape->height) &&
           (metadata->x_dpi == 0 || metadata->unit != STATED_AS_USUAL ||
            (add_number(data, EXIF_IFD_0, EXIF_TAG_X_RESOLUTION, EXIF_FORMAT_RATIONAL, metadata->x_dpi) &&
             add_number(data, EXIF_IFD_0, EXIF_TAG_Y_RESOLUTION, EXIF_FORMAT_RATIONAL, metadata->y_dpi) &&
             add_number(data, EXIF_IFD_0, EXIF_TAG_RESOLUTION_UNIT, EXIF_FORMAT_SHORT, UNIT_INCH)));
}

Status exif_rewrite(Metadata *metadata, const Shape *shape, unsigned keep, Error *error) {
    bool is_turned = keep & KEEP_EXIF && metadata->orientation > 1;
    if (!(keep & (KEEP_EXIF | KEEP_GPS | KEEP_COPYRIGHT))) bytes_free(&metadata->exif);
    if (metadata->exif.size == 0 && !is_turned) return STATUS_OK;
    ExifData *data = NULL;
    TRY(libexif_parse(&metadata->exif, &data, error));
    bytes_free(&metadata->exif);
    Status status = STATUS_OK;
    if (remove_fields(data, metadata, keep) > 0 || is_turned)
        status = keep & KEEP_EXIF && !describe_result(data, metadata, shape)
                     ? FAIL_MEMORY(error)
                     : libexif_format(data, &metadata->exif, error);
    libexif.exif_data_unref(data);
    return status;
}
