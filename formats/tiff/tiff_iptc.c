#include "formats/tiff/tiff_iptc.h"

#include "formats/io/byte_order.h"

static bool is_iptc_tag(uint16_t tag) {
    return tag == TIFFTAG_RICHTIFFIPTC;
}

void tiff_iptc_read(const TiffSource *source, uint64_t offset, Bytes *iptc) {
    enum { LIMIT = 8 << 20 };
    Bytes fields = {0};
    TiffField field;
    tiff_fields_read(source, offset, is_iptc_tag, LIMIT, &fields);
    if (tiff_fields_next(&fields, &(size_t){0}, &field)) {
        bool as_numbers = field.type == TIFF_LONG;
        /* Reading has put numbers in the host's byte order, which these must not be. */
        if (as_numbers && source->big_endian != HOST_IS_BIG_ENDIAN)
            swap_samples((void *)field.values, field.count, 4);
        bytes_append(iptc, field.values, as_numbers ? 4 * (size_t)field.count : field.count);
    }
    bytes_free(&fields);
}

void tiff_iptc_set(TIFF *tiff, Bytes *iptc) {
    const TIFFField *known = libtiff.TIFFFindField(tiff, TIFFTAG_RICHTIFFIPTC, TIFF_ANY);
    size_t unit = libtiff.TIFFFieldDataType(known) == TIFF_LONG ? 4 : 1;
    bytes_append(iptc, "\0\0", -iptc->size % unit);
    libtiff.TIFFSetField(tiff, TIFFTAG_RICHTIFFIPTC, (uint32_t)(iptc->size / unit), iptc->data);
}
