#include "cli/show/quote.h"

#include <string.h>

/* The length of the valid UTF-8 sequence that starts a string, or 0. */
static int utf8_length(const unsigned char *text) {
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    if (text[0] < 0x80) return 1;
    int length = text[0] >= 0xf8 ? 0 : text[0] >= 0xf0 ? 4 : text[0] >= 0xe0 ? 3 : text[0] >= 0xc0 ? 2 : 0;
    uint32_t code = text[0] & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80) return 0;
        code = code << 6 | (text[i] & 0x3f);
    }
    return code < smallest[length] || code > 0x10ffff || (code >= 0xd800 && code < 0xe000) ? 0 : length;
}

void append_json_string(Bytes *out, const char *text) {
    bytes_printf(out, "\"");
    for (const unsigned char *at = (const unsigned char *)text; *at;) {
        int length = utf8_length(at);
        if (length == 0) /* as Python spells the bytes of a file name that are not UTF-8 */
            bytes_printf(out, "\\udc%02x", *at);
        else if (*at < ' ')
            bytes_printf(out, "\\u%04x", *at);
        else
            bytes_printf(out, "%s%.*s", *at == '"' || *at == '\\' ? "\\" : "", length, (const char *)at);
        at += length ? length : 1;
    }
    bytes_printf(out, "\"");
}

static bool starts_formula(const char *text) {
    static const char *const signs[] = {"=",  "+",  "-",      "@",      " ",      "\t",
                                        "\r", "\n", "\uff1d", "\uff0b", "\uff0d", "\uff20"};
    for (size_t i = 0; i < COUNT_OF(signs); i++)
        if (strncmp(text, signs[i], strlen(signs[i])) == 0) return true;
    return false;
}

void append_csv_cell(Bytes *out, const char *text, const char *guard) {
    const char *quote = strpbrk(text, ",;\"\t\r\n") ? "\"" : "";
    bytes_printf(out, "%s%s", quote, starts_formula(text) ? guard : "");
    for (; *text; text++)
        bytes_printf(out, "%s%c", *text == '"' ? "\"" : "", *text);
    bytes_printf(out, "%s", quote);
}
