#include "formats/core/result_metadata.h"

#include <stdio.h>
#include <string.h>

#include "formats/metadata/exif_rewrite.h"
#include "formats/metadata/iptc.h"
#include "formats/metadata/xmp_rewrite.h"
#include "ops/color/icc/standard.h"

static Status parse_keep(const Option *option, const char *text, void *field, Error *error) {
    static const char *const names[] = {"icc",  "dpi",       "exif", "gps", "xmp", "iptc",
                                        "text", "copyright", "tags", "all", NULL};
    unsigned *keep = field;
    for (*keep = 0;; text++) {
        char name[16];
        int length = (int)strcspn(text, ","), blanks = (int)strspn(text, " "), index = 0;
        snprintf(name, sizeof name, "%.*s", length - blanks, text + blanks);
        TRY(parse_choice(&(Option){.choices = names}, name, &index, error));
        *keep |= names[index + 1] ? 1U << index : KEEP_ALL;
        text += length;
        if (!*text) return STATUS_OK;
    }
}

const Option metadata_options[] = {
    {"keep", .value = "LIST", parse_keep, offsetof(MetadataChoice, keep),
     .help = "the metadata to keep, of icc, dpi, exif, gps, xmp, iptc, text, copyright, tags\n"
             "or all (default icc,dpi)"},
    {"strip", .offset = offsetof(MetadataChoice, strip),
     .help = "keep no metadata; colours in another profile are converted to sRGB"},
    {"dpi", .value = "N", parse_real, offsetof(MetadataChoice, dpi), 1, UINT16_MAX,
     .help = "record this resolution, in pixels an inch; the pixels do not change"},
    {0},
};

static unsigned kinds_kept(const MetadataChoice *choice) {
    return choice->keep || choice->strip ? choice->keep : KEEP_ICC | KEEP_DPI;
}

bool strips_profile(const FormatOptions *options) {
    MetadataChoice choice = {0};
    Error error;
    return format_options_parse(options, metadata_options, &choice, &error) == STATUS_OK &&
           !(kinds_kept(&choice) & KEEP_ICC);
}

static bool is_plausible(double dpi) {
    return dpi >= .5 && dpi < 5e7; /* PNG's pixels a metre must fit 31 bits */
}

Status keep_result_metadata(Metadata *metadata, const Shape *shape, const MetadataChoice *choice,
                            const char **warning, Error *error) {
    unsigned keep = kinds_kept(choice);
    if (choice->dpi > 0 || !(keep & KEEP_DPI) || !is_plausible(metadata->x_dpi) ||
        !is_plausible(metadata->y_dpi))
        metadata->x_dpi = metadata->y_dpi = choice->dpi;
    if (!(keep & KEEP_EXIF)) metadata->orientation = 0;
    TRY(exif_rewrite(metadata, shape, keep, error));
    bool is_damaged = false;
    TRY(xmp_rewrite(metadata, keep, &is_damaged, error));
    if (is_damaged) *warning = "the input's XMP data is damaged, so it is dropped";
    if (!(keep & KEEP_ICC) || profile_channels(&metadata->icc) != color_channels(shape))
        bytes_free(&metadata->icc);
    if (!(keep & KEEP_TEXT)) bytes_free(&metadata->texts);
    if (!(keep & KEEP_TAGS)) bytes_free(&metadata->tags);
    return iptc_rewrite(&metadata->iptc, keep, error);
}
