#include "cli/magick/escapes/expand.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/magick/escapes/formula.h"
#include "cli/magick/escapes/header.h"
#include "cli/magick/escapes/pixels.h"
#include "cli/magick/escapes/storage.h"
#include "formats/metadata/exif_tags.h"

const Property *const property_tables[] = {header_properties, storage_properties, pixel_properties, NULL};

/* In these functions a NULL subject only checks the pattern. */

/* A property is named by `letter`, or by `name` if that is 0. */
static Status print_property(Subject *subject, char letter, const char *name, Bytes *out, Error *error) {
    for (const Property *const *table = property_tables; *table; table++)
        for (const Property *property = *table; property->print; property++) {
            if (letter ? !strchr(property->letters, letter)
                       : !property->name || strcasecmp(property->name, name) != 0)
                continue;
            int key = letter ? letter : property->letters[0] ? property->letters[0] : property->key;
            return subject ? property->print(subject, key, out, error) : STATUS_OK;
        }
    if (letter) return FAIL_USAGE(error, "gpuimg does not support the escape %%%c", letter);
    return FAIL_USAGE(error, "gpuimg does not support the escape %%[%s]", name);
}

static Status print_named(Subject *subject, const char *name, Bytes *out, Error *error) {
    static const char exif[] = "exif:", pixel[] = "pixel:", hex[] = "hex:", fx[] = "fx:", iptc[] = "iptc:";
    if (strncasecmp(name, fx, strlen(fx)) == 0) return print_formula(subject, name + strlen(fx), out, error);
    if (strncasecmp(name, iptc, strlen(iptc)) == 0)
        return print_iptc_field(subject, name + strlen(iptc), out, error);
    bool in_hex = strncasecmp(name, hex, strlen(hex)) == 0;
    if (in_hex || strncasecmp(name, pixel, strlen(pixel)) == 0)
        return print_pixel(subject, strchr(name, ':') + 1, in_hex, out, error);
    if (strncasecmp(name, exif, strlen(exif)) != 0)
        return print_property(subject, strlen(name) == 1 ? name[0] : '\0', name, out, error);
    if (!subject) return STATUS_OK;
    TRY(describe(subject, true, error));
    return exif_print_tags(&subject->description.metadata.exif, name + strlen(exif), out, error);
}

/* As in "50% off", a percent sign after a digit or before a blank is only that. */
static bool starts_escape(const char *pattern, const char *at) {
    if (at[0] != '%' || !at[1]) return false;
    if (at[1] == '[' || at[1] == '%') return true;
    return !(at > pattern && isdigit((unsigned char)at[-1])) &&
           (isalpha((unsigned char)at[1]) || strchr("@#", at[1]));
}

bool has_escape(const char *text) {
    for (const char *at = text; *at; at++)
        if (starts_escape(text, at)) return true;
    return false;
}

static Status expand(Subject *subject, const char *pattern, Bytes *out, Error *error) {
    for (const char *next = pattern; *next; next++) {
        if (next[0] == '\\' && next[1]) {
            next++;
            bytes_append(out, *next == 'n' ? "\n" : *next == 'r' ? "\r" : next, *next != '\n');
        } else if (!starts_escape(pattern, next) || *++next == '%') {
            bytes_append(out, next, 1);
        } else if (*next == '[') {
            char name[128];
            size_t length = strcspn(++next, "]");
            if (!next[length]) return FAIL_USAGE(error, "there is a %%[ without its ]");
            if (length >= sizeof name)
                return FAIL_USAGE(error, "an escape may have %zu characters", sizeof name - 1);
            snprintf(name, sizeof name, "%.*s", (int)length, next);
            next += length;
            TRY(print_named(subject, name, out, error));
        } else {
            TRY(print_property(subject, *next, NULL, out, error));
        }
    }
    return bytes_status(out, error);
}

Status parse_pattern(const Option *option, const char *text, void *field, Error *error) {
    if (text[strspn(text, " \t\n")] == '@')
        return FAIL_USAGE(error, "gpuimg reads no text from a file; write \\@ for an at sign");
    Bytes unused = {0};
    Status status = expand(NULL, text, &unused, error);
    bytes_free(&unused);
    *(const char **)field = text;
    return status;
}

static Status print_subject(Subject subject, const char *pattern, Bytes *out, Error *error) {
    Status status = pattern ? expand(&subject, pattern, out, error) : print_summary_line(&subject, out, error);
    metadata_free(&subject.description.metadata);
    return status;
}

Status expand_for_image(Session *session, ListedImage *image, const char *pattern, const Style *style,
                        const char **text, Error *error) {
    ImageList list = current_list(session);
    bool is_listed =
        list.count > 0 && (uintptr_t)image - (uintptr_t)list.at < (size_t)list.count * sizeof *image;
    Subject subject = {session, image, style, is_listed ? image - list.at : 0, is_listed ? list.count : 1};
    Bytes out = {0};
    Status status = print_subject(subject, pattern, &out, error);
    *text = session_text(session, (char *)out.data, out.size);
    bytes_free(&out);
    return status == STATUS_OK && !*text ? FAIL_MEMORY(error) : status;
}

Status describe_list(Session *session, const Style *style, Bytes *out, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++)
        TRY(print_subject((Subject){session, &list.at[i], style, i, list.count}, style->format, out, error));
    return bytes_status(out, error);
}
