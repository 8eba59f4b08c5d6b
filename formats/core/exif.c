#include "formats/core/exif.h"

#include <string.h>

#include "formats/io/byte_order.h"

enum { ENTRY_SIZE = 12, TYPE_SHORT = 3, TYPE_LONG = 4, TYPE_RATIONAL = 5 };
enum { TAG_ORIENTATION = 274, TAG_X_RESOLUTION = 282, TAG_Y_RESOLUTION = 283, TAG_RESOLUTION_UNIT = 296 };
enum { UNIT_INCH = 2, UNIT_CM = 3 };

typedef struct {
    FileView view;
    bool big_endian;
} Exif;

static uint32_t number_at(const Exif *exif, int64_t offset, int size) {
    return number_in(exif->view, offset, size, exif->big_endian);
}

static double value_of(const Exif *exif, uint32_t tag) {
    int64_t directory = number_at(exif, 4, 4);
    for (int64_t i = 0, count = number_at(exif, directory, 2); i < count; i++) {
        int64_t entry = directory + 2 + i * ENTRY_SIZE;
        if (number_at(exif, entry, 2) != tag) continue;
        uint32_t type = number_at(exif, entry + 2, 2);
        if (type == TYPE_SHORT || type == TYPE_LONG)
            return number_at(exif, entry + 8, type == TYPE_SHORT ? 2 : 4);
        int64_t fraction = number_at(exif, entry + 8, 4);
        uint32_t denominator = number_at(exif, fraction + 4, 4);
        return type == TYPE_RATIONAL && denominator ? (double)number_at(exif, fraction, 4) / denominator : 0;
    }
    return 0;
}

void exif_read(const uint8_t *data, size_t size, Metadata *metadata) {
    if (size < 8 || (memcmp(data, "II*\0", 4) != 0 && memcmp(data, "MM\0*", 4) != 0)) return;
    Exif exif = {{data, (int64_t)size}, data[0] == 'M'};
    double orientation = value_of(&exif, TAG_ORIENTATION), unit = value_of(&exif, TAG_RESOLUTION_UNIT);
    if (orientation >= 1 && orientation <= 8) metadata->orientation = (int)orientation;
    if (metadata->x_dpi > 0) return;
    double per_inch = unit == UNIT_CM ? CM_PER_INCH : unit == UNIT_INCH || unit == 0 ? 1 : 0;
    metadata->x_dpi = value_of(&exif, TAG_X_RESOLUTION) * per_inch;
    metadata->y_dpi = value_of(&exif, TAG_Y_RESOLUTION) * per_inch;
}
