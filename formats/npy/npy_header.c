#include "formats/npy/npy_header.h"

#include <stdio.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "ops/core/option.h"

/* The text of a key's value, or "". */
static const char *value_of(const char *text, const char *key) {
    const char *at = strstr(text, key);
    return at ? at + strlen(key) + strspn(at + strlen(key), "'\": ") : "";
}

static Status unsupported_type(char kind, int64_t size, Error *error) {
    const char *family = kind == 'f'   ? "float"
                         : kind == 'i' ? "int"
                         : kind == 'u' ? "uint"
                         : kind == 'c' ? "complex"
                                       : NULL;
    char name[48] = "a text, object, date or structured type";
    if (family && size <= 32) snprintf(name, sizeof name, "%s%d", family, (int)size * 8);
    return FAIL(
        error,
        "the array's dtype is %s; convert it with astype() to uint8, uint16, int16, int32, int64 or float32",
        name);
}

static Status parse_type(const char *text, NpyHeader *header, Error *error) {
    static const char kinds[] = {
        [SAMPLE_U8] = 'u', [SAMPLE_U16] = 'u', [SAMPLE_I32] = 'i', [SAMPLE_I64] = 'i', [SAMPLE_F32] = 'f'};
    if (!*text) return FAIL(error, "damaged .npy: its header has no dtype");
    header->big_endian = *text == '>' || (*text != '<' && HOST_IS_BIG_ENDIAN);
    if (strchr("<>|=", *text)) text++;
    char kind = *text;
    int64_t size = 0;
    text += kind != '\0';
    if (!scan_whole_number(&text, &size)) return unsupported_type('\0', 0, error);
    header->is_bool = kind == 'b' && size == 1;
    header->is_int16 = kind == 'i' && size == 2;
    if (header->is_int16) size = sample_bytes(SAMPLE_I32);
    for (header->type = SAMPLE_U8; header->type <= SAMPLE_F32; header->type++)
        if ((header->is_bool ? 'u' : kind) == kinds[header->type] && size == sample_bytes(header->type))
            return STATUS_OK;
    return unsupported_type(kind, size, error);
}

static Status parse_sides(const char *text, NpyHeader *header, Error *error) {
    header->count = 1;
    bool valid = *text == '(';
    for (text += valid + strspn(text + valid, " "); valid && *text != ')'; text += strspn(text, "L, ")) {
        int64_t *side = &header->sides[header->rank];
        valid = header->rank++ < NPY_MAX_RANK && scan_whole_number(&text, side) &&
                !__builtin_mul_overflow(header->count, *side, &header->count);
    }
    return valid ? STATUS_OK
                 : FAIL(error, "damaged .npy: its shape is unreadable or exceeds the limit of 2^63 numbers");
}

Status npy_parse_header(const char *text, NpyHeader *header, Error *error) {
    const char *order = value_of(text, "fortran_order");
    *header = (NpyHeader){.fortran_order = *order == 'T'};
    TRY(parse_type(value_of(text, "descr"), header, error));
    if (*order != 'T' && *order != 'F') return FAIL(error, "damaged .npy: its header has no fortran_order");
    return parse_sides(value_of(text, "shape"), header, error);
}
