#include "formats/metadata/exif_tags.h"

#include <fnmatch.h>
#include <inttypes.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/metadata/exif_library.h"

static void print_value(const ExifEntry *entry, bool big_endian, Bytes *out) {
    ExifFormat format = entry->format;
    bool is_fraction = format == EXIF_FORMAT_RATIONAL || format == EXIF_FORMAT_SRATIONAL;
    if (format == EXIF_FORMAT_ASCII || format == EXIF_FORMAT_UNDEFINED) {
        size_t length =
            format == EXIF_FORMAT_ASCII ? strnlen((const char *)entry->data, entry->size) : entry->size;
        for (size_t i = 0; i < length; i++) {
            uint8_t byte = entry->data[i];
            bytes_printf(out, "%c", byte < ' ' || (byte > '~' && format != EXIF_FORMAT_ASCII) ? '.' : byte);
        }
        return;
    }
    unsigned size = format == EXIF_FORMAT_BYTE || format == EXIF_FORMAT_SBYTE     ? 1
                    : format == EXIF_FORMAT_SHORT || format == EXIF_FORMAT_SSHORT ? 2
                                                                                  : 4;
    for (unsigned i = 0; i < entry->size / size; i++) {
        int64_t number = (int64_t)load_number(entry->data + (size_t)i * size, (int)size, big_endian);
        if (format >= EXIF_FORMAT_SBYTE && number >> (8 * size - 1)) number -= INT64_C(1) << 8 * size;
        bytes_printf(out, "%s%" PRId64, i == 0 ? "" : is_fraction && i % 2 == 1 ? "/" : ",", number);
    }
}

/* The standard has renamed this one since libexif took its names. */
static const char *name_of(const ExifEntry *entry, ExifIfd directory) {
    return entry->tag == EXIF_TAG_ISO_SPEED_RATINGS ? "PhotographicSensitivity"
                                                    : libexif.exif_tag_get_name_in_ifd(entry->tag, directory);
}

Status exif_print_tags(const Bytes *block, const char *name, Bytes *out, Error *error) {
    if (block->size == 0) return STATUS_OK;
    ExifData *data = NULL;
    TRY(libexif_parse(block, &data, error));
    bool is_pattern = strchr(name, '*');
    for (ExifIfd directory = EXIF_IFD_0; directory < EXIF_IFD_COUNT; directory++)
        for (unsigned i = 0; directory != EXIF_IFD_1 && i < data->ifd[directory]->count; i++) {
            const ExifEntry *entry = data->ifd[directory]->entries[i];
            const char *own_name = name_of(entry, directory);
            if (!own_name || !entry->data || fnmatch(name, own_name, FNM_CASEFOLD) != 0) continue;
            if (is_pattern) bytes_printf(out, "exif:%s=", own_name);
            print_value(entry, libexif_is_big_endian(data), out);
            if (is_pattern) bytes_printf(out, "\n");
        }
    libexif.exif_data_unref(data);
    return STATUS_OK;
}
