#include "cli/magick/escapes/storage.h"

#include <stdlib.h>

#include "cli/magick/values/compression.h"
#include "formats/metadata/iptc.h"
#include "formats/metadata/texts.h"
#include "ops/color/icc/lcms.h"

static Status print_compression(Subject *subject, int key, Bytes *out, Error *error) {
    /* Each of these formats has one way, which is named here as in a TIFF. */
    const char *own = is_from(subject, "jpeg")  ? "jpeg"
                      : is_from(subject, "png") ? "deflate"
                      : is_from(subject, "gif") ? "lzw"
                      : is_from(subject, "bmp") ? "none"
                                                : subject->image->source->stored.compression;
    bytes_printf(out, "%s", compression_name_for(own));
    return STATUS_OK;
}

static Status print_interlace(Subject *subject, int key, Bytes *out, Error *error) {
    bytes_printf(out, !subject->image->source->stored.is_interlaced ? "None"
                      : is_from(subject, "jpeg")                    ? "JPEG"
                      : is_from(subject, "png")                     ? "PNG"
                                                                    : "GIF");
    return STATUS_OK;
}

static Status print_mime_type(Subject *subject, int key, Bytes *out, Error *error) {
    const Source *source = subject->image->source;
    if (source->path) bytes_printf(out, "image/%s", source->format_name);
    return STATUS_OK;
}

static Status print_profile_names(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, true, error));
    const Metadata *metadata = &subject->description.metadata;
    size_t start = out->size;
    if (metadata->exif.size > 0) bytes_printf(out, "exif");
    if (metadata->icc.size > 0) bytes_printf(out, "%sicc", out->size > start ? "," : "");
    if (metadata->iptc.size > 0) bytes_printf(out, "%siptc", out->size > start ? "," : "");
    if (metadata->xmp.size > 0) bytes_printf(out, "%sxmp", out->size > start ? "," : "");
    return STATUS_OK;
}

static Status print_profile_description(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, true, error));
    const Bytes *icc = &subject->description.metadata.icc;
    char text[256] = "";
    if (icc->size > 0) TRY(describe_profile(icc, text, sizeof text, error));
    bytes_printf(out, "%s", text);
    return STATUS_OK;
}

static Status print_comment(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, true, error));
    NamedText text;
    for (size_t at = 0; texts_next(&subject->description.metadata.texts, &at, &text);)
        if (is_comment(&text)) bytes_printf(out, "%s", text.value);
    return STATUS_OK;
}

/* A field that repeats, as keywords do, gives all of its values with semicolons between. */
Status print_iptc_field(Subject *subject, const char *numbers, Bytes *out, Error *error) {
    char *end = NULL;
    long record = strtol(numbers, &end, 10), number = *end == ':' ? strtol(end + 1, &end, 10) : -1;
    if (number < 0 || *end) return FAIL_USAGE(error, "an IPTC field is two numbers, as in %%[IPTC:2:120]");
    if (!subject) return STATUS_OK;
    TRY(describe(subject, true, error));
    IptcField field;
    for (size_t at = 0, found = 0; iptc_next(&subject->description.metadata.iptc, &at, &field);)
        if (field.record == record && field.number == number)
            bytes_printf(out, "%s%.*s", found++ ? ";" : "", (int)field.value.size, field.value.data);
    return STATUS_OK;
}

const Property storage_properties[] = {
    {"C", "compression", print_compression, "Of the file, as `-compress` names it."},
    {"", "interlace", print_interlace, "None, or the format if the file is interlaced or progressive."},
    {"", "mime:type", print_mime_type, "Such as image/jpeg."},
    {"c", "comment", print_comment, "Of a JPEG or PNG."},
    {"", "profiles", print_profile_names, "Those of exif, icc, iptc and xmp that it has."},
    {"", "profile:icc", print_profile_description, "The colour profile's description."},
    {"", "icc:description", print_profile_description},
    {0},
};
