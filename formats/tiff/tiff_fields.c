#include "formats/tiff/tiff_fields.h"

#include <stdlib.h>
#include <string.h>
#include <tiff.h>

#include "formats/io/byte_order.h"

/* In a list, each field is this and then its values, padded with at least one zero to the next multiple of 8.
 */
typedef struct {
    uint16_t tag, type;
    uint32_t count;
} Head;

static size_t type_bytes(uint16_t type) {
    static const uint8_t sizes[] = {
        [TIFF_BYTE] = 1,     [TIFF_ASCII] = 1,     [TIFF_SHORT] = 2,     [TIFF_LONG] = 4,
        [TIFF_RATIONAL] = 8, [TIFF_SBYTE] = 1,     [TIFF_UNDEFINED] = 1, [TIFF_SSHORT] = 2,
        [TIFF_SLONG] = 4,    [TIFF_SRATIONAL] = 8, [TIFF_FLOAT] = 4,     [TIFF_DOUBLE] = 8};
    return type < COUNT_OF(sizes) ? sizes[type] : 0;
}

/* Returns the size of a field's values; 0 for a type that classic TIFF lacks. */
static size_t tiff_field_bytes(const TiffField *field) {
    return type_bytes(field->type) * field->count;
}

static size_t padded(size_t size) {
    return size / 8 * 8 + 8;
}

/* Returns zeroed room for the values, or NULL if memory runs out. */
static uint8_t *add_empty(Bytes *list, const TiffField *field) {
    bytes_append(list, &(Head){field->tag, field->type, field->count}, sizeof(Head));
    size_t size = padded(tiff_field_bytes(field));
    uint8_t *room = bytes_extend(list, size);
    return room ? memset(room, 0, size) : NULL;
}

void tiff_fields_add(Bytes *list, TiffField field) {
    uint8_t *room = add_empty(list, &field);
    if (room) memcpy(room, field.values, tiff_field_bytes(&field));
}

bool tiff_fields_next(const Bytes *list, size_t *at, TiffField *field) {
    if (*at >= list->size || list->out_of_memory) return false;
    const Head *head = (const Head *)(list->data + *at);
    *field = (TiffField){head->tag, head->type, head->count, head + 1};
    *at += sizeof *head + padded(tiff_field_bytes(field));
    return true;
}

TiffField tiff_fields_find(const Bytes *list, uint16_t tag, uint16_t type) {
    TiffField field;
    for (size_t at = 0; tiff_fields_next(list, &at, &field);)
        if (field.tag == tag && field.type == type) return field;
    return (TiffField){tag, type, 0, ""};
}

static bool read_at(const TiffSource *source, uint64_t offset, void *to, size_t size) {
    return offset <= (uint64_t)source->size && size <= (uint64_t)source->size - offset &&
           input_peek_ahead(source->input, (int64_t)offset, to, size) == size;
}

static uint64_t number_of(const TiffSource *source, const uint8_t *bytes, size_t size) {
    if (size < 8) return load_number(bytes, (int)size, source->big_endian);
    uint64_t first = load_number(bytes, 4, source->big_endian),
             second = load_number(bytes + 4, 4, source->big_endian);
    return source->big_endian ? first << 32 | second : second << 32 | first;
}

/* An entry is a tag, a type, a count of `word` bytes, and as many again for the values or their offset. */
static void read_entry(const TiffSource *source, const uint8_t *entry, size_t word, size_t limit, Bytes *list) {
    const uint8_t *slot = entry + 4 + word;
    uint64_t count = number_of(source, entry + 4, word), offset = number_of(source, slot, word);
    TiffField field = {(uint16_t)number_of(source, entry, 2), (uint16_t)number_of(source, entry + 2, 2),
                       (uint32_t)count};
    if (field.type == TIFF_IFD) field.type = TIFF_LONG;
    if ((field.type == TIFF_IFD8 || field.type == TIFF_LONG8) && count == 1 && offset <= UINT32_MAX)
        tiff_fields_add(list, (TiffField){field.tag, TIFF_LONG, 1, &(uint32_t){(uint32_t)offset}});
    size_t size = tiff_field_bytes(&field), start = list->size;
    if (size == 0 || count > UINT32_MAX || size > (size_t)source->size || start + size > limit) return;
    uint8_t *values = add_empty(list, &field);
    if (!values) return;
    if (size <= word) memcpy(values, slot, size);
    if (size > word && !read_at(source, offset, values, size)) list->size = start;
    size_t unit = field.type == TIFF_RATIONAL || field.type == TIFF_SRATIONAL ? 4 : type_bytes(field.type);
    if (source->big_endian != HOST_IS_BIG_ENDIAN && unit > 1)
        swap_samples(values, (int64_t)(size / unit), (int)unit);
}

void tiff_fields_read(const TiffSource *source, uint64_t offset, bool (*is_wanted)(uint16_t tag), size_t limit,
                      Bytes *list) {
    enum { MAX_ENTRIES = 4096 };
    size_t word = source->is_bigtiff ? 8 : 4, count_size = source->is_bigtiff ? 8 : 2,
           entry_size = 4 + 2 * word;
    uint8_t count_bytes[8];
    if (offset == 0 || !read_at(source, offset, count_bytes, count_size)) return;
    uint64_t count = number_of(source, count_bytes, count_size);
    if (count == 0 || count > MAX_ENTRIES) return;
    uint8_t *entries = malloc(count * entry_size);
    list->out_of_memory |= !entries;
    if (entries && read_at(source, offset + count_size, entries, count * entry_size))
        for (const uint8_t *entry = entries; entry < entries + count * entry_size; entry += entry_size)
            if (is_wanted((uint16_t)number_of(source, entry, 2))) read_entry(source, entry, word, limit, list);
    free(entries);
}

static void append_in_host_order(Bytes *out, uint64_t value, size_t size) {
    bytes_append(out, (const uint8_t *)&value + (HOST_IS_BIG_ENDIAN ? sizeof value - size : 0), size);
}

uint64_t tiff_fields_format(const Bytes *list, bool is_bigtiff, uint64_t base, Bytes *out) {
    size_t word = is_bigtiff ? 8 : 4, count_size = is_bigtiff ? 8 : 2, count = 0;
    TiffField field;
    for (size_t at = 0; tiff_fields_next(list, &at, &field);)
        count++;
    if ((base + out->size) % 2 != 0) append_in_host_order(out, 0, 1);
    uint64_t directory = base + out->size, values_at = directory + count_size + count * (4 + 2 * word) + word;
    Bytes values = {0};
    append_in_host_order(out, count, count_size);
    for (size_t at = 0; tiff_fields_next(list, &at, &field);) {
        size_t size = tiff_field_bytes(&field);
        append_in_host_order(out, field.tag, 2);
        append_in_host_order(out, field.type, 2);
        append_in_host_order(out, field.count, word);
        /* The zeros after a field's values fill up its slot, or keep the next values at an even offset. */
        if (size <= word) bytes_append(out, field.values, word);
        if (size > word) append_in_host_order(out, values_at + values.size, word);
        if (size > word) bytes_append(&values, field.values, size + size % 2);
    }
    append_in_host_order(out, 0, word); /* no directory follows */
    if (values.size > 0) bytes_append(out, values.data, values.size);
    out->out_of_memory |= values.out_of_memory || list->out_of_memory;
    bytes_free(&values);
    return directory;
}
