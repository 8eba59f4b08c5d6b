#include "formats/metadata/iptc.h"

#include <string.h>

#include "formats/metadata/keep.h"

enum { ENVELOPE_RECORD = 1, EDITORIAL_RECORD = 2 };
enum { BYLINE = 80, CREDIT = 110, COPYRIGHT = 116, FIRST_OF_THE_PIXELS = 125, LAST_OF_THE_PIXELS = 131 };
enum { VERSION = 0, CHARACTER_SET = 90, FIRST_OF_THE_PREVIEW = 200, LAST_OF_THE_PREVIEW = 202 };

/* A field is a mark, its two numbers, a size of two bytes, and its value. */
bool iptc_next(const Bytes *iptc, size_t *at, IptcField *field) {
    enum { MARK = 0x1c, HEAD_SIZE = 5, IS_LONG = 0x8000 };
    FileView all = {iptc->data, (int64_t)iptc->size};
    int64_t start = (int64_t)*at, value = start + HEAD_SIZE, size = number_in(all, start + 3, 2, true);
    if (size >= IS_LONG) { /* the rest of it counts the bytes of the real size */
        int digits = (int)size - IS_LONG;
        size = number_in(all, value, digits, true);
        value += digits;
    }
    if (value + size > all.size || all.data[start] != MARK) return false;
    *field = (IptcField){all.data[start + 1], all.data[start + 2], {all.data + value, size}};
    *at = (size_t)(value + size);
    return true;
}

/* These say how to read the other fields. */
static bool is_preamble(const IptcField *field) {
    return field->number == VERSION || (field->record == ENVELOPE_RECORD && field->number == CHARACTER_SET);
}

static bool is_kept(const IptcField *field, unsigned keep) {
    int number = field->number;
    if (field->record != EDITORIAL_RECORD)
        return field->record == ENVELOPE_RECORD && (is_preamble(field) || keep & KEEP_IPTC);
    if (number == VERSION || number == BYLINE || number == CREDIT || number == COPYRIGHT) return true;
    return keep & KEEP_IPTC && (number < FIRST_OF_THE_PIXELS || number > LAST_OF_THE_PIXELS) &&
           (number < FIRST_OF_THE_PREVIEW || number > LAST_OF_THE_PREVIEW);
}

Status iptc_rewrite(Bytes *iptc, unsigned keep, Error *error) {
    Bytes kept = {0};
    bool says_something = false;
    IptcField field;
    for (size_t start = 0, end = 0; iptc_next(iptc, &end, &field); start = end) {
        if (!(keep & (KEEP_IPTC | KEEP_COPYRIGHT)) || !is_kept(&field, keep)) continue;
        bytes_append(&kept, iptc->data + start, end - start);
        says_something |= !is_preamble(&field);
    }
    if (!says_something) bytes_free(&kept);
    bytes_free(iptc);
    *iptc = kept;
    return bytes_status(iptc, error);
}

/* A resource is a signature, a number, a name behind its length, a size of four bytes, and its data. The name
 * and the data are each padded to an even length. */
#define IPTC_RESOURCE "8BIM\4\4"
enum { NAME_AT = sizeof IPTC_RESOURCE - 1 };

void iptc_from_resources(const Bytes *resources, Bytes *iptc) {
    FileView all = {resources->data, (int64_t)resources->size};
    for (int64_t at = 0; at < all.size;) {
        int64_t data = at + NAME_AT + (number_in(all, at + NAME_AT, 1, true) + 2) / 2 * 2 + 4;
        int64_t size = number_in(all, data - 4, 4, true);
        if (data + size > all.size) return;
        if (memcmp(all.data + at, IPTC_RESOURCE, NAME_AT) == 0)
            bytes_append(iptc, all.data + data, (size_t)size);
        at = data + size + size % 2;
    }
}

size_t iptc_to_resource(const Bytes *iptc, uint8_t *resource) {
    enum { SIZE_AT = NAME_AT + 2, DATA_AT = SIZE_AT + 4 };
    memcpy(resource, IPTC_RESOURCE "\0", SIZE_AT);
    store_number(resource + SIZE_AT, 4, true, (uint32_t)iptc->size);
    memcpy(resource + DATA_AT, iptc->data, iptc->size);
    resource[DATA_AT + iptc->size] = 0;
    return DATA_AT + iptc->size + iptc->size % 2;
}
