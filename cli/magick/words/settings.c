#include "cli/magick/words/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/values/color.h"
#include "formats/core/animation.h"

const Style default_style = {
    .gravity = GRAVITY_UNSET,
    .background = {255, 255, 255, true},
    .border_color = {223, 223, 223, true},
    .fill = {0, 0, 0, true},
    .filter = UNSET,
    .metric = MEASURE_RMSE,
    .point_size = 12,
    .delay_ms = UNSET,
    .quality = UNSET,
    .depth = UNSET,
    .loop = UNSET,
    .defines.dissolve = 100,
};

Style settings_for_operators(const Style *last) {
    Style style = default_style;
    style.gravity = last->gravity;
    style.background = last->background;
    style.border_color = last->border_color;
    style.fuzz = last->fuzz;
    style.filter = last->filter;
    style.no_dither = last->no_dither;
    style.is_quiet = last->is_quiet;
    return style;
}

/* Stores the option's `min`. */
static Status parse_flag(const Option *option, const char *text, void *field, Error *error) {
    *(bool *)field = option->min != 0;
    return STATUS_OK;
}

static Status parse_nothing(const Option *option, const char *text, void *field, Error *error) {
    *(const char **)field = NULL;
    return STATUS_OK;
}

static Status clear_geometry(const Option *option, const char *text, void *field, Error *error) {
    *(Geometry *)field = (Geometry){0};
    return STATUS_OK;
}

static Status parse_magick_gravity(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(option, text, &index, error));
    *(Gravity *)field = index <= GRAVITY_SOUTHEAST ? (Gravity)index : GRAVITY_UNSET;
    return STATUS_OK;
}

static Status parse_fuzz(const Option *option, const char *text, void *field, Error *error) {
    Numbers numbers;
    TRY(parse_numbers(&(Option){.value = "in 5%", .max = 1}, text, &numbers, error));
    *(double *)field = fmin(fabs(as_percent(&numbers, 0)), 100);
    return STATUS_OK;
}

static Status parse_compose(const Option *option, const char *text, void *field, Error *error) {
    static const char *const aliases[][2] = {
        {"SrcOver", "Over"}, {"Src", "Copy"}, {"CopyOpacity", "CopyAlpha"}};
    /* The parts of a name may be set apart, as in Dst_Over and src-over. */
    char joined[32] = "";
    for (size_t length = 0; *text && length + 1 < sizeof joined; text++)
        if (*text != '_' && *text != '-') joined[length++] = *text;
    text = joined;
    for (size_t i = 0; i < COUNT_OF(aliases); i++)
        if (strcasecmp(text, aliases[i][0]) == 0) text = aliases[i][1];
    return parse_choice(option, text, field, error);
}

static Status parse_dither(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(option, text, &index, error));
    *(bool *)field = index == 0;
    return STATUS_OK;
}

#define SETS(field, value) NULL, parse_flag, SETTING(field), .min = (value), .implied = ""
#define GRAVITIES                                                                                              \
    NAMES("NorthWest", "North", "NorthEast", "West", "Center", "East", "SouthWest", "South", "SouthEast",      \
          "None")
#define BLENDS                                                                                                 \
    NAMES("Over", "Multiply", "Screen", "Difference", "Darken", "Lighten", "Dissolve", "Copy", "DstOver",      \
          "CopyAlpha")

static const Word styles[] = {
    {"-gravity", "NAME", parse_magick_gravity, SETTING(gravity), .choices = GRAVITIES,
     .help = "Where offsets count from."},
    {"+gravity", NULL, parse_magick_gravity, SETTING(gravity), .choices = GRAVITIES, .implied = "None"},
    {"-background", "COLOUR", parse_magick_color, SETTING(background), .help = "White by default."},
    {"-bordercolor", "COLOUR", parse_magick_color, SETTING(border_color), .help = "`#dfdfdf` by default."},
    {"-fuzz", "DISTANCE[%]", parse_fuzz, SETTING(fuzz),
     .help = "How far apart colours may be and still match."},
    {"+fuzz", NULL, parse_fuzz, SETTING(fuzz), .implied = "0"},
    {"-compose", "NAME", parse_compose, SETTING(compose), .choices = BLENDS,
     .help = "Copy, or Src, is for `-extent` and `-border`. CopyAlpha is also CopyOpacity."},
    {"+compose", NULL, parse_compose, SETTING(compose), .choices = BLENDS, .implied = "Over"},
    {"-dither", "NAME", parse_dither, SETTING(no_dither),
     .choices = NAMES("None", "FloydSteinberg", "Riemersma"),
     .help = "For `-colors` and palettes; `+dither` is None."},
    {"+dither", SETS(no_dither, true)},
    {"-respect-parentheses", SETS(restores_settings, true), .help = "Settings end with their parentheses."},
    {"-respect-parenthesis", SETS(restores_settings, true)},
    {0},
};

const WordGroup style_words = {"Settings for operators", styles};

static Status parse_quality(const Option *option, const char *text, void *field, Error *error) {
    Numbers numbers;
    if (parse_numbers(&(Option){.value = "", .max = 1}, text, &numbers, error) != STATUS_OK ||
        numbers.at[0] < 0)
        return FAIL_USAGE(error, "expected a number from 0 to 100");
    *(int64_t *)field = (int64_t)fmin(numbers.at[0], 100);
    return STATUS_OK;
}

static Status parse_delay(const Option *option, const char *text, void *field, Error *error) {
    Numbers numbers;
    TRY(parse_numbers(&(Option){.value = "in 20 or 1x30", .max = 2}, text, &numbers, error));
    double delay_ms = floor(numbers.at[0] + .5) * 1000 / number_or(&numbers, 1, 100);
    *(double *)field = delay_ms;
    return delay_ms >= 0 && delay_ms <= MAX_DELAY_MS ? STATUS_OK
                                                     : FAIL_USAGE(error, "expected 0 to 655 seconds");
}

static Status check_density(const Action *action, Error *error) {
    const Numbers *density = &action->style.density;
    if (density->at[0] > 0 && number_or(density, 1, 1) > 0) return STATUS_OK;
    return FAIL_USAGE(error, "expected a resolution above 0");
}

static Status parse_compression(const Option *option, const char *text, void *field, Error *error) {
    int index = 0;
    TRY(parse_choice(option, text, &index, error));
    *(const char **)field = (const char *[]){"none", "lzw", "deflate", "zstd", "g4", "jpeg"}[index];
    return STATUS_OK;
}

/* A number with an optional K, M, G or T, which "i" makes binary, and a unit such as B or P. */
static Status parse_limit(const Option *option, const char *text, void *field, Error *error) {
    enum { LIMIT_THREAD, LIMIT_MEMORY };
    Action *action = field;
    double amount = 0;
    if (strcasecmp(text, "unlimited") != 0 && (!scan_real(&text, &amount) || amount < 0))
        return FAIL_USAGE(error, "expected an amount such as 4, 512MiB or unlimited");
    const char *prefixes = "KMGT", *prefix = *text ? strchr(prefixes, *text & ~' ') : NULL;
    if (prefix) amount *= pow(text[1] == 'i' ? 1024 : 1000, (double)(prefix - prefixes + 1));
    if (action->choice == LIMIT_THREAD) action->style.threads = (int64_t)fmin(amount, 1024);
    if (action->choice == LIMIT_MEMORY) action->style.memory_mb = (int64_t)ceil(fmin(amount / (1 << 20), 1e9));
    return STATUS_OK;
}

#define COMPRESSIONS NAMES("None", "LZW", "Zip", "Zstd", "Group4", "JPEG")
#define INTERLACES NAMES("None", "Line", "Plane", "Partition", "JPEG", "PNG", "GIF")

static const Word files[] = {
    {"-size", "WxH", parse_geometry, SETTING(size), .help = "Of `xc:`."},
    {"+size", NULL, clear_geometry, SETTING(size), .implied = ""},
    {"-delay", "TICKS[xPER_SECOND]", parse_delay, SETTING(delay_ms),
     .help = "Of the frames that follow, in hundredths of a second."},
    {"-loop", "N", parse_integer, SETTING(loop), 0, MAX_PLAYS, .help = "0 is for ever."},
    {"-quality", "Q", parse_quality, SETTING(quality),
     .help =
         "By default a JPEG input's own, else 92 for JPEG and 75 for WebP. For PNG its tens are the effort."},
    {"-sampling-factor", "FACTORS", parse_sampling, SETTING(defines.jpeg_sampling),
     .help = "4:4:4, 4:2:2 or 4:2:0, or 1x1, 2x1 or 2x2. By default a JPEG input's own."},
    {"-interlace", "NAME", parse_choice, SETTING(interlace), .choices = INTERLACES,
     .help = "Any but None makes a JPEG progressive, and a PNG or GIF interlaced."},
    {"+interlace", NULL, parse_choice, SETTING(interlace), .choices = INTERLACES, .implied = "None"},
    {"-density", "X[xY]", parse_numbers, SETTING(density), .max = 2, .check = check_density,
     .help = "The output's resolution."},
    {"-units", "NAME", parse_choice, SETTING(units),
     .choices = NAMES("Undefined", "PixelsPerInch", "PixelsPerCentimeter"), .help = "Of `-density`."},
    {"-compress", "NAME", parse_compression, SETTING(compression), .choices = COMPRESSIONS,
     .help = "For TIFF. None also makes Netpbm plain."},
    {"+compress", NULL, parse_compression, SETTING(compression), .choices = COMPRESSIONS, .implied = "None"},
    {"-adjoin", SETS(splits_files, false), .help = "`+adjoin` writes a file for each image in any format."},
    {"+adjoin", SETS(splits_files, true)},
    {"-define", "KEY=VALUE", parse_define, SETTING(defines), .help = "One of the keys below."},
    {"-format", "PATTERN", parse_pattern, SETTING(format), .help = "What `info:` and `identify` print."},
    {"-ping", .help = "Changes nothing, since pixels are read only when they are needed."},
    {"-quiet", SETS(is_quiet, true), .help = "No warnings."},
    {"-limit", "NAME", parse_choice, ARGUMENT(choice),
     .choices = NAMES("Thread", "Memory", "Map", "Disk", "Area", "File"), .second_value = "AMOUNT",
     .parse_second = parse_limit,
     .help =
         "Thread is gpuimg's `--threads`, and Memory its `--memory`. The rest tune a cache that gpuimg lacks."},
    {0},
};

const WordGroup file_words = {"Settings for files", files};

static Status parse_extension(const Option *option, const char *text, void *field, Error *error) {
    TRY(choose_output_format(&(FileName){0}, text, strlen(text), error));
    return parse_text(option, text, field, error);
}

static Status parse_mode(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    TRY(parse_choice(option, text, &action->choice, error));
    if (action->choice > 0) return STATUS_OK;
    action->style.gravity = GRAVITY_NORTHWEST;
    return parse_geometry(option, "+0+0", &action->style.geometry, error);
}

static Status parse_opacity(const Option *option, const char *text, void *field, Error *error) {
    Style *style = field;
    style->compose = COMPOSE_DISSOLVE;
    return parse_dissolve(option, text, &style->defines.dissolve, error);
}

static const Word commands[] = {
    {"-path", "FOLDER", parse_text, SETTING(folder), .commands = ONLY_IN(COMMAND_MOGRIFY),
     .help = "Where the results go. It must exist."},
    {"-format", "EXTENSION", parse_extension, SETTING(extension), .commands = ONLY_IN(COMMAND_MOGRIFY),
     .help = "The results' format and extension."},
    {"-tile", "COLUMNSxROWS", parse_geometry, SETTING(tile), .commands = ONLY_IN(COMMAND_MONTAGE),
     .help = "Either may be left out. Images that do not fit start another sheet."},
    {"-geometry", "GEOMETRY", parse_geometry, SETTING(geometry),
     .commands = ONLY_IN(COMMAND_MONTAGE) | ONLY_IN(COMMAND_COMPOSITE),
     .help = "A cell's size and margins, `120x120>+4+3` by default; or the overlay's size and place."},
    {"-mode", "NAME", parse_mode, .choices = NAMES("Concatenate", "Unframe"),
     .commands = ONLY_IN(COMMAND_MONTAGE), .help = "Concatenate is `-geometry +0+0 -gravity NorthWest`."},
    {"-label", "PATTERN", parse_pattern, SETTING(label),
     .help = "Of the images that follow, for `montage` and `%l`."},
    {"+label", NULL, parse_nothing, SETTING(label), .implied = ""},
    {"-dissolve", "PERCENT", parse_opacity, ARGUMENT(style), .commands = ONLY_IN(COMMAND_COMPOSITE),
     .help = "The overlay's opacity."},
    {"-metric", "NAME", parse_choice, SETTING(metric),
     .choices = NAMES("AE", "MAE", "MSE", "RMSE", "PAE", "PSNR"), .commands = ONLY_IN(COMMAND_COMPARE),
     .help = "RMSE by default. AE counts the pixels that differ by more than `-fuzz`."},
    {0},
};

const WordGroup command_words = {"Settings of one command", commands};
