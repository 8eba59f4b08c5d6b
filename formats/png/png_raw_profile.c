#include "formats/png/png_raw_profile.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "formats/metadata/iptc.h"

static int digit_value(char digit) {
    return digit <= '9' ? digit - '0' : tolower(digit) - 'a' + 10;
}

/* The text is a name, a count of bytes, and lines of digits. It gives nothing if digits are missing. */
static void decode(const char *text, Bytes *block) {
    char *next = strchr(text + strspn(text, "\n"), '\n');
    if (!next) return;
    size_t size = strtoul(next, &next, 10);
    uint8_t *bytes = size <= strlen(next) / 2 ? bytes_extend(block, size) : NULL;
    for (size_t i = 0; bytes && i < size; i++, next += 2) {
        next += *next == '\n';
        if (!isxdigit((uint8_t)next[0]) || !isxdigit((uint8_t)next[1])) {
            block->size = 0;
            return;
        }
        bytes[i] = (uint8_t)(digit_value(next[0]) << 4 | digit_value(next[1]));
    }
}

void png_take_raw_profile(const char *kind, const char *text, Metadata *metadata) {
    bool is_exif = strcasecmp(kind, "exif") == 0 || strcasecmp(kind, "APP1") == 0;
    Bytes *block = is_exif                         ? &metadata->exif
                   : strcasecmp(kind, "xmp") == 0  ? &metadata->xmp
                   : strcasecmp(kind, "iptc") == 0 ? &metadata->iptc
                                                   : NULL;
    if (!block || block->size > 0) return;
    Bytes data = {0};
    decode(text, &data);
    /* Some programs leave on the wrapping that the data had in a JPEG. */
    if (block == &metadata->iptc) iptc_from_resources(&data, block);
    static const char label[] = "Exif\0";
    size_t skipped = data.size > sizeof label && memcmp(data.data, label, sizeof label) == 0 ? sizeof label : 0;
    bool is_other_data = strcasecmp(kind, "APP1") == 0 && skipped == 0; /* that marker has several uses */
    if (block->size == 0 && data.size > 0 && !is_other_data)
        bytes_append(block, data.data + skipped, data.size - skipped);
    block->out_of_memory |= data.out_of_memory;
    bytes_free(&data);
}

void png_format_raw_profile(const char *kind, const Bytes *block, Bytes *text) {
    enum { BYTES_A_LINE = 36 };
    bytes_printf(text, "\n%s\n%8zu", kind, block->size);
    for (size_t i = 0; i < block->size; i++)
        bytes_printf(text, "%s%02x", i % BYTES_A_LINE == 0 ? "\n" : "", block->data[i]);
    bytes_printf(text, "\n");
}
