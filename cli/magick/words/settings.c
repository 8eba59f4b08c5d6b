#include "cli/magick/words/settings.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/values/color.h"
#include "cli/magick/values/compression.h"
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
};

static bool same_color(Color a, Color b) {
    return memcmp(&a, &b, sizeof a) == 0;
}

Style with_later_settings(Style own, const Style *later) {
    if (own.gravity == default_style.gravity) own.gravity = later->gravity;
    if (same_color(own.background, default_style.background)) own.background = later->background;
    if (same_color(own.border_color, default_style.border_color)) own.border_color = later->border_color;
    if (own.fuzz == default_style.fuzz) own.fuzz = later->fuzz;
    if (own.filter == default_style.filter) own.filter = later->filter;
    own.no_dither |= later->no_dither;
    own.is_quiet |= later->is_quiet;
    return own;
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

/* The first names are in the order of Blend, and then of ImageMagick's own ways. */
#define BLENDS                                                                                                 \
    NAMES("Over", "Multiply", "Screen", "Difference", "Darken", "Lighten", "Exclusion", "Overlay",             \
          "HardLight", "SoftLight", "ColorDodge", "ColorBurn", "LinearDodge", "LinearBurn", "LinearLight",     \
          "VividLight", "PinLight", "MinusSrc", "MinusDst", "DivideDst", "DivideSrc", "Plus", "Dst",           \
          "DstOver", "SrcAtop", "DstOut", "Xor", "Clear", "Src", "SrcIn", "DstIn", "SrcOut", "DstAtop",        \
          "Dissolve", "Blend", "Copy", "CopyAlpha", "SrcOver", "In", "Out", "Atop", "None", "Minus", "Divide", \
          "Replace", "CopyOpacity")

static Status parse_compose(const Option *option, const char *text, void *field, Error *error) {
    enum { FIRST_ALIAS = COMPOSE_AS_ALPHA + 1 };
    static const int aliases[] = {BLEND_OVER,          BLEND_SRC_IN, BLEND_SRC_OUT, BLEND_SRC_ATOP,  BLEND_DST,
                                  BLEND_SUBTRACT_FROM, BLEND_DIVIDE, COMPOSE_COPY,  COMPOSE_AS_ALPHA};
    int *compose = field;
    TRY(parse_choice(option, text, compose, error));
    if (*compose >= FIRST_ALIAS) *compose = aliases[*compose - FIRST_ALIAS];
    return STATUS_OK;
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
          "None", "Forget", "Undefined")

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
     .help = "For `-composite`, `-flatten`, `-extent` and `-border`. Only CopyAlpha adds alpha to an image "
             "that has none."},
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

Status parse_delay(const Option *option, const char *text, void *field, Error *error) {
    Numbers numbers;
    TRY(parse_numbers(&(Option){.value = "in 20 or 1x30", .max = 2}, text, &numbers, error));
    /* ImageMagick drops what is less than a hundredth of a second. */
    double delay_ms = 10 * floor(floor(numbers.at[0] + .5) * 100 / number_or(&numbers, 1, 100));
    if (!(delay_ms >= 0 && delay_ms <= MAX_DELAY_MS)) return FAIL_USAGE(error, "expected 0 to 655 seconds");
    *(int64_t *)field = (int64_t)delay_ms;
    return STATUS_OK;
}

static Status check_density(const Action *action, Error *error) {
    const Numbers *density = &action->style.density;
    if (density->at[0] > 0 && number_or(density, 1, 1) > 0) return STATUS_OK;
    return FAIL_USAGE(error, "expected a resolution above 0");
}

static Status parse_compression(const Option *option, const char *text, void *field, Error *error) {
    Style *style = field;
    int index = 0;
    TRY(parse_choice(option, text, &index, error));
    style->compression = tiff_compression_at(index);
    style->writes_plain = index == 0;
    return STATUS_OK;
}

static Status parse_limit(const Option *option, const char *text, void *field, Error *error) {
    enum { LIMIT_THREAD, LIMIT_MEMORY, LIMIT_WIDTH, LIMIT_HEIGHT };
    Action *action = field;
    Style *style = &action->style;
    double amount = 0;
    if (strcasecmp(text, "unlimited") != 0) TRY(parse_amount(option, text, &amount, error));
    if (action->choice == LIMIT_THREAD) style->threads = (int64_t)fmin(amount, 1024);
    if (action->choice == LIMIT_MEMORY) style->memory_mb = (int64_t)ceil(fmin(amount / (1 << 20), 1e9));
    if (action->choice == LIMIT_WIDTH) style->largest_input.width = (int64_t)fmin(amount, MAX_SIDE);
    if (action->choice == LIMIT_HEIGHT) style->largest_input.height = (int64_t)fmin(amount, MAX_SIDE);
    return STATUS_OK;
}

#define INTERLACES NAMES("None", "Line", "Plane", "Partition", "JPEG", "PNG", "GIF")

static const Word files[] = {
    {"-size", "WxH", parse_geometry, SETTING(size), .help = "Of `xc:`."},
    {"+size", NULL, clear_geometry, SETTING(size), .implied = ""},
    {"-delay", "TICKS[xPER_SECOND]", parse_delay, SETTING(delay_ms),
     .help = "Of the frames that follow, in hundredths of a second."},
    {"-dispose", "NAME", parse_choice, ARGUMENT(choice),
     .choices = NAMES("None", "Background", "Previous", "1", "2", "3"),
     .help = "No effect, since each frame is always shown by itself."},
    {"+map", .help = "No effect: a GIF's palettes are gpuimg's."},
    {"-comment", "PATTERN", parse_pattern, SETTING(comment), .help = "Of the images that follow."},
    {"+comment", NULL, parse_nothing, SETTING(comment), .implied = ""},
    {"-scene", "N", parse_integer, SETTING(first_scene), 0, INT32_MAX,
     .help = "The number of the first output."},
    {"-loop", "N", parse_integer, SETTING(loop), 0, MAX_PLAYS, .help = "0 is for ever."},
    {"-quality", "Q", parse_quality, SETTING(quality),
     .help =
         "By default a JPEG input's own, else 92 for JPEG and 75 for WebP. For PNG its tens are the effort, "
         "but 7 and 8 give 6, and 9 gives 8."},
    {"-sampling-factor", "FACTORS", parse_sampling, SETTING(defines.jpeg_sampling),
     .help = "4:4:4, 4:2:2 or 4:2:0, or 1x1, 2x1 or 2x2. By default a JPEG input's own."},
    {"-interlace", "NAME", parse_choice, SETTING(interlace), .choices = INTERLACES,
     .help = "Any but None makes a JPEG progressive, and a PNG or GIF interlaced."},
    {"+interlace", NULL, parse_choice, SETTING(interlace), .choices = INTERLACES, .implied = "None"},
    {"-density", "X[xY]", parse_numbers, SETTING(density), .max = 2, .check = check_density,
     .help = "The output's resolution."},
    {"-units", "NAME", parse_choice, SETTING(units),
     .choices = NAMES("Undefined", "PixelsPerInch", "PixelsPerCentimeter"), .help = "Of `-density`."},
    {"-compress", "NAME", parse_compression, ARGUMENT(style), .choices = compression_names,
     .help =
         "For TIFF, where the last two mean None. None also makes Netpbm plain. No effect on other formats."},
    {"+compress", NULL, parse_compression, ARGUMENT(style), .choices = compression_names, .implied = "None"},
    {"-adjoin", SETS(splits_files, false), .help = "`+adjoin` writes a file for each image in any format."},
    {"+adjoin", SETS(splits_files, true)},
    {"-define", "KEY=VALUE", parse_define, SETTING(defines), .help = "One of the keys below."},
    {"-format", "PATTERN", parse_pattern, SETTING(format), .help = "What `info:` and `identify` print."},
    {"-ping", .help = "Changes nothing, since pixels are read only when they are needed."},
    {"-quiet", SETS(is_quiet, true), .help = "No warnings."},
    {"-regard-warnings", SETS(is_strict, true), .help = "A warning about an input is an error."},
    {"-limit", "NAME", parse_choice, ARGUMENT(choice),
     .choices = NAMES("Thread", "Memory", "Width", "Height", "Map", "Disk", "Area", "File", "Time", "Throttle",
                      "ListLength"),
     .second_value = "AMOUNT", .parse_second = parse_limit,
     .help = "Thread is gpuimg's `--threads`, and Memory its `--memory`. Width and Height refuse larger "
             "inputs. The rest have no effect."},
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
    style->compose = (int)option->min;
    return parse_shares(option, text, &style->defines.compose_shares, error);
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
    {"-border", "GEOMETRY", parse_geometry, SETTING(border), .commands = ONLY_IN(COMMAND_MONTAGE),
     .help = "Around each thumbnail, in `-bordercolor`. The cells grow by it."},
    {"-tile", SETS(tiles_overlay, true), .commands = ONLY_IN(COMMAND_COMPOSITE),
     .help = "Repeats the overlay from the top left corner."},
    {"-dissolve", "P[xQ]", parse_opacity, ARGUMENT(style), COMPOSE_DISSOLVE,
     .commands = ONLY_IN(COMMAND_COMPOSITE),
     .help = "The opacity of the overlay, and of the image below, in percent. From 100 to 200, P fades that "
             "image."},
    {"-blend", "P[xQ]", parse_opacity, ARGUMENT(style), COMPOSE_BLEND, .commands = ONLY_IN(COMMAND_COMPOSITE),
     .help = "Adds P percent of the overlay to Q, or the rest, of the image below."},
    {"-metric", "NAME", parse_choice, SETTING(metric),
     .choices = NAMES("AE", "MAE", "MSE", "RMSE", "PAE", "PSNR"), .commands = ONLY_IN(COMMAND_COMPARE),
     .help = "RMSE by default. AE counts the pixels that differ by more than `-fuzz`."},
    {0},
};

const WordGroup command_words = {"Settings of one command", commands};
