#include "formats/metadata/exif_fields.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/metadata/exif_library.h"

typedef enum { AS_TEXT, AS_NUMBER, AS_DEGREES } Reading;

static const struct {
    const char *name;
    ExifIfd directory;
    int tag;
    Reading reading;
} common[] = {
    {"make", EXIF_IFD_0, EXIF_TAG_MAKE},
    {"model", EXIF_IFD_0, EXIF_TAG_MODEL},
    {"lens", EXIF_IFD_EXIF, EXIF_TAG_LENS_MODEL},
    {"taken", EXIF_IFD_EXIF, EXIF_TAG_DATE_TIME_ORIGINAL},
    {"exposure", EXIF_IFD_EXIF, EXIF_TAG_EXPOSURE_TIME, AS_NUMBER},
    {"f_number", EXIF_IFD_EXIF, EXIF_TAG_FNUMBER, AS_NUMBER},
    {"iso", EXIF_IFD_EXIF, EXIF_TAG_ISO_SPEED_RATINGS, AS_NUMBER},
    {"focal_length", EXIF_IFD_EXIF, EXIF_TAG_FOCAL_LENGTH, AS_NUMBER},
    {"artist", EXIF_IFD_0, EXIF_TAG_ARTIST},
    {"copyright", EXIF_IFD_0, EXIF_TAG_COPYRIGHT},
    {"description", EXIF_IFD_0, EXIF_TAG_IMAGE_DESCRIPTION},
    {"software", EXIF_IFD_0, EXIF_TAG_SOFTWARE},
    {"latitude", EXIF_IFD_GPS, EXIF_TAG_GPS_LATITUDE, AS_DEGREES},
    {"longitude", EXIF_IFD_GPS, EXIF_TAG_GPS_LONGITUDE, AS_DEGREES},
};
_Static_assert(COUNT_OF(common) == EXIF_FIELD_COUNT, "every field must have room");

/* Returns number `index` of a field; it is not finite if there is none. */
static double number_of(const ExifEntry *entry, int index, bool big_endian) {
    FileView values = {entry->data, entry->size};
    int size = entry->format == EXIF_FORMAT_SHORT ? 2 : entry->format == EXIF_FORMAT_LONG ? 4 : 8;
    if ((int64_t)(index + 1) * size > values.size) return NAN;
    if (size < 8) return number_in(values, (int64_t)index * size, size, big_endian);
    if (entry->format != EXIF_FORMAT_RATIONAL) return NAN;
    return (double)number_in(values, index * 8L, 4, big_endian) /
           number_in(values, index * 8L + 4, 4, big_endian);
}

/* Degrees, minutes and seconds. The tag before theirs holds the letter of the hemisphere. */
static double degrees_of(const ExifEntry *entry, bool big_endian) {
    const ExifEntry *side = libexif.exif_content_get_entry(entry->parent, entry->tag - 1);
    double degrees = number_of(entry, 0, big_endian) + number_of(entry, 1, big_endian) / 60 +
                     number_of(entry, 2, big_endian) / 3600;
    return side && side->size > 0 && (side->data[0] == 'S' || side->data[0] == 'W') ? -degrees : degrees;
}

/* Cameras pad their text with blanks. */
static void copy_text(const ExifEntry *entry, Field *field) {
    if (entry->format != EXIF_FORMAT_ASCII) return;
    snprintf(field->value, sizeof field->value, "%.*s", (int)entry->size, (const char *)entry->data);
    for (size_t length = strlen(field->value); length > 0 && field->value[length - 1] == ' ';)
        field->value[--length] = '\0';
}

Status exif_fields(const Metadata *metadata, Field fields[EXIF_FIELD_COUNT], Error *error) {
    for (size_t i = 0; i < COUNT_OF(common); i++)
        fields[i] = (Field){.name = common[i].name, .is_number = common[i].reading != AS_TEXT};
    if (metadata->exif.size == 0) return STATUS_OK;
    ExifData *data = NULL;
    TRY(libexif_parse(&metadata->exif, &data, error));
    bool big_endian = libexif_is_big_endian(data);
    for (size_t i = 0; i < COUNT_OF(common); i++) {
        const ExifEntry *entry =
            libexif.exif_content_get_entry(data->ifd[common[i].directory], (ExifTag)common[i].tag);
        if (!entry || !entry->data) continue;
        Field *field = &fields[i];
        double number =
            common[i].reading == AS_DEGREES ? degrees_of(entry, big_endian) : number_of(entry, 0, big_endian);
        if (!field->is_number) copy_text(entry, field);
        if (field->is_number && isfinite(number)) snprintf(field->value, sizeof field->value, "%.9g", number);
    }
    libexif.exif_data_unref(data);
    return STATUS_OK;
}
