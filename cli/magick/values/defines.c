#include "cli/magick/values/defines.h"

#include <math.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "formats/webp/webp_settings.h"

#define CHOICES(...) (&(Option){.choices = (const char *const[]){__VA_ARGS__, NULL}})

Status parse_sampling(const Option *option, const char *text, void *field, Error *error) {
    enum { SPELLINGS = 3 };
    int index = 0;
    TRY(parse_choice(
        CHOICES("4:4:4", "1x1", "1x1,1x1,1x1", "4:2:2", "2x1", "2x1,1x1,1x1", "4:2:0", "2x2", "2x2,1x1,1x1"),
        text, &index, error));
    *(const char **)field = (const char *[]){"444", "422", "420"}[index / SPELLINGS];
    return STATUS_OK;
}

Status parse_png_name(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(CHOICES("png8", "png24", "png32", "png48", "png64"), text, &index, error));
    *(PngKind *)field = (PngKind[]){{0, 8, true}, {3, 8}, {4, 8}, {3, 16}, {4, 16}}[index];
    return STATUS_OK;
}

Status parse_shares(const Option *option, const char *text, void *field, Error *error) {
    Numbers *shares = field;
    if (parse_numbers(&(Option){.value = "P", .max = 2}, text, shares, error) == STATUS_OK &&
        shares->at[0] >= 0 && shares->at[0] <= 200 && shares->at[1] >= 0 && shares->at[1] <= 100)
        return STATUS_OK;
    return FAIL_USAGE(error,
                      "expected the overlay's percentage, up to 200, and perhaps that of the image below, "
                      "up to 100, as in 30 or 30x70");
}

Status parse_amount(const Option *option, const char *text, void *field, Error *error) {
    double *amount = field;
    if (!scan_real(&text, amount) || *amount < 0)
        return FAIL_USAGE(error, "expected an amount such as 4 or 512KiB");
    const char *prefixes = "KMGT", *prefix = *text ? strchr(prefixes, *text & ~' ') : NULL;
    if (prefix) *amount *= pow(text[1] == 'i' ? 1024 : 1000, (double)(prefix - prefixes + 1));
    return STATUS_OK;
}

static Status parse_truth(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(CHOICES("true", "false", "on", "off", "yes", "no", "1", "0"), *text ? text : "true",
                     &index, error));
    *(bool *)field = index % 2 == 0;
    return STATUS_OK;
}

static Status parse_digit(const Option *option, const char *text, void *field, Error *error) {
    TRY(parse_integer(&(Option){.max = 9}, text, &(int64_t){0}, error));
    return parse_text(option, text, field, error);
}

static Status parse_color_type(const Option *option, const char *text, void *field, Error *error) {
    PngKind *layout = field;
    int index = 0;
    TRY(parse_choice(CHOICES("3", "0", "4", "2", "6"), text, &index, error));
    layout->channels = index;
    layout->has_palette = index == 0;
    return STATUS_OK;
}

static Status parse_bit_depth(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(CHOICES("1", "2", "4", "8", "16"), text, &index, error));
    *(int *)field = 1 << index;
    return STATUS_OK;
}

/* Stores the chunks that a list names, or for the option's `min` of 1 those that it leaves out. */
static Status parse_chunks(const Option *option, const char *text, void *field, Error *error) {
    /* gpuimg never writes the others. */
    static const unsigned written[] = {ALL_CHUNKS,    CHUNK_PROFILE, CHUNK_EXIF, CHUNK_XMP,
                                       CHUNK_DENSITY, CHUNK_TEXT,    CHUNK_PAGE};
    unsigned listed = 0;
    for (; *text; text += strspn(text, ", ")) {
        char name[8];
        int length = (int)strcspn(text, ", "), index = 0;
        snprintf(name, sizeof name, "%.*s", length, text);
        TRY(parse_choice(CHOICES("all", "iCCP", "eXIf", "iTXt", "pHYs", "tEXt", "caNv", "none", "date", "time",
                                 "bKGD", "cHRM", "gAMA", "sRGB", "zTXt", "zCCP", "oFFs", "vpAg"),
                         name, &index, error));
        if (index < (int)COUNT_OF(written)) listed |= written[index];
        text += length;
    }
    *(unsigned *)field = option->min != 0 ? ALL_CHUNKS & ~listed : listed;
    return STATUS_OK;
}

static Status parse_bmp_version(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(CHOICES("bmp3", "bmp4"), text, &index, error));
    *(bool *)field = index == 0;
    return STATUS_OK;
}

static Status parse_icon_sizes(const Option *option, const char *text, void *field, Error *error) {
    *(const char **)field = *text ? text : "256,192,128,96,64,48,40,32,24,16";
    return STATUS_OK;
}

static Status parse_support(const Option *option, const char *text, void *field, Error *error) {
    double *radius = field;
    if (scan_real(&text, radius) && !*text && *radius >= 1) return STATUS_OK;
    return FAIL_USAGE(error, "expected a radius of 1 or more");
}

/* For a key that tunes a library's method and not the result. */
static Status parse_hint(const Option *option, const char *text, void *field, Error *error) {
    return *text ? STATUS_OK : FAIL_USAGE(error, "expected a value after '='");
}

#define FIELD(name) offsetof(Defines, name)

const Option define_keys[] = {
    {"jpeg:size", 0, "WxH", parse_geometry, FIELD(jpeg_size),
     .help = "Reads a JPEG at about that size, in eighths of its own. gpuimg is as fast without it."},
    {"jpeg:extent", 0, "SIZE", parse_amount, FIELD(jpeg_extent),
     .help = "The highest quality, up to `-quality`, whose file is no larger, as in 300KB."},
    {"jpeg:optimize-coding", 0, "BOOL", parse_truth, FIELD(optimizes_jpeg),
     .help = "The same pixels in a smaller file. It is off by default, and on in ImageMagick."},
    {"jpeg:sampling-factor", 0, "FACTORS", parse_sampling, FIELD(jpeg_sampling),
     .help = "As `-sampling-factor`."},
    {"jpeg:dct-method", 0, "METHOD", parse_hint, .help = "No effect: the exact integer method is always used."},
    {"jpeg:fancy-upsampling", 0, "BOOL", parse_hint, .help = "No effect: chroma is always interpolated."},
    {"jpeg:block-smoothing", 0, "BOOL", parse_hint, .help = "No effect: it is for files that are cut short."},
    {"png:compression-level", 0, "0..9", parse_digit, FIELD(png_effort), .help = "As gpuimg's `--effort`."},
    {"png:compression-filter", 0, "N", parse_hint, .help = "No effect: the filter follows from the level."},
    {"png:compression-strategy", 0, "N", parse_hint, .help = "No effect: the strategy follows from the level."},
    {"png:color-type", 0, "0|2|3|4|6", parse_color_type, FIELD(png),
     .help = "Gray, RGB, a palette, gray with alpha, or RGBA."},
    {"png:bit-depth", 0, "1|2|4|8|16", parse_bit_depth, FIELD(png.bits), .help = "Bits in a sample."},
    {"png:format", 0, "NAME", parse_png_name, FIELD(png), .help = "png8, png24, png32, png48 or png64."},
    {"png:preserve-colormap", 0, "BOOL", parse_hint, .help = "No effect: a palette's order is gpuimg's."},
    {"png:exclude-chunk", 0, "LIST", parse_chunks, FIELD(png_left_out),
     .help =
         "iCCP, eXIf, iTXt (XMP), pHYs, tEXt (all other text), caNv or all. Dates, gamma and background are "
         "never written."},
    {"png:exclude-chunks", 0, "LIST", parse_chunks, FIELD(png_left_out), .help = "The same."},
    {"png:include-chunk", 0, "LIST", parse_chunks, FIELD(png_left_out), 1, .help = "Only these, or none."},
    {"bmp:format", 0, "bmp3|bmp4", parse_bmp_version, FIELD(is_bmp3), .help = "The header's version."},
    {"webp:NAME", 0, "VALUE", parse_hint,
     .help = "A setting of libwebp, such as lossless, method, alpha-quality, near-lossless or use-sharp-yuv."},
    {"icon:auto-resize", 0, "LIST", parse_icon_sizes, FIELD(icon_sizes),
     .help = "The icon holds a square of each side, as in 64,32,16."},
    {"registry:temporary-path", 0, "FOLDER", parse_hint, .help = "No effect: pixels are never kept on disk."},
    {"filter:support", 0, "RADIUS", parse_support, FIELD(filter_support),
     .help = "Only 1 or more with `-filter Triangle`, whose curve it leaves as it is."},
    {"compose:args", 0, "P[,Q]", parse_shares, FIELD(compose_shares),
     .help = "For `-compose Dissolve` and `Blend`, as in `-dissolve` and `-blend`."},
    {0},
};

static Status add_webp_setting(Defines *defines, const char *setting, Error *error) {
    size_t used = strlen(defines->webp), room = sizeof defines->webp - used;
    if ((size_t)snprintf(defines->webp + used, room, "%s%s", used ? "," : "", setting) >= room)
        return FAIL_USAGE(error, "the WebP settings may have %zu characters in all", sizeof defines->webp - 1);
    WebpSettings settings = {0};
    WebPConfig config = {0};
    TRY(parse_webp_settings(&(Option){0}, defines->webp, &settings, error));
    apply_webp_settings(&settings, &config);
    defines->is_lossless_webp = config.lossless;
    return STATUS_OK;
}

Status parse_define(const Option *option, const char *text, void *field, Error *error) {
    if (strncasecmp(text, "webp:", 5) == 0) return add_webp_setting(field, text + 5, error);
    size_t length = strcspn(text, "=");
    for (const Option *key = define_keys; key->help; key++)
        if (strlen(key->name) == length && strncasecmp(text, key->name, length) == 0)
            return key->parse(key, text + length + (text[length] == '='), (char *)field + key->offset, error);
    return FAIL_USAGE(error, "gpuimg does not support this key");
}
