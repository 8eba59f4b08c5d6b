#include "cli/magick/values/file_name.h"

#include <ctype.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "cli/magick/values/color.h"
#include "cli/magick/values/indexes.h"
#include "formats/table.h"

enum { LONGEST_PREFIX = 23 };

static bool is_stream(const char *text) {
    return strcmp(text, "fd:0") == 0 || strcmp(text, "fd:1") == 0;
}

/* Copies the FORMAT of FORMAT:PATH, or nothing if there is none, and returns the path. No format has a hyphen
 * before a digit, as shot-12:30.png has. */
static const char *split_prefix(const char *text, char prefix[LONGEST_PREFIX + 1]) {
    int length = 0;
    while (isalpha((unsigned char)text[length]) ||
           (length > 0 && (isdigit((unsigned char)text[length]) ||
                           (text[length] == '-' && !isdigit((unsigned char)text[length + 1])))))
        length++;
    bool has_prefix = length > 1 && length <= LONGEST_PREFIX && text[length] == ':' && !is_stream(text);
    snprintf(prefix, LONGEST_PREFIX + 1, "%.*s", has_prefix ? length : 0, text);
    const char *path = has_prefix ? text + length + 1 : text;
    return is_stream(path) ? "-" : path;
}

static Status refuse_indirection(const char *path, Error *error) {
    if (path[0] == '@') return FAIL_USAGE(error, "gpuimg reads no list of names; write ./%s for a file", path);
    if (path[0] == '|') return FAIL_USAGE(error, "gpuimg runs no program; use a pipe and the name -");
    return path[0] ? STATUS_OK : FAIL_USAGE(error, "the name is empty");
}

/* Brackets that hold no selection are part of the name, or of a pattern. */
static void split_selection(FileName *name) {
    const char *open = strrchr(name->path, '[');
    char inside[256];
    Error unused;
    if (!open || name->path[name->length - 1] != ']' || strlen(open) > sizeof inside) return;
    snprintf(inside, sizeof inside, "%.*s", (int)strlen(open) - 2, open + 1);
    if (parse_indexes(NULL, inside, &(const char *){0}, &unused) == STATUS_OK) {
        name->pages = open + 1;
    } else if (parse_geometry(NULL, inside, &name->geometry, &unused) != STATUS_OK) {
        name->geometry = (Geometry){0};
        return;
    }
    name->length = (size_t)(open - name->path);
}

static Status parse_canvas(FileName *name, Error *error) {
    char color[128];
    name->kind = NAME_OF_CANVAS;
    snprintf(color, sizeof color, "%.*s", (int)name->length, name->path);
    return parse_magick_color(NULL, color[0] ? color : "white", &name->color, error);
}

Status parse_input_name(const Option *option, const char *text, void *field, Error *error) {
    FileName *name = field;
    *name = (FileName){NAME_OF_FILE, text, strlen(text)};
    if (text[0] != '@' && access(text, F_OK) == 0) return STATUS_OK;
    char prefix[LONGEST_PREFIX + 1];
    name->path = split_prefix(text, prefix);
    name->length = strlen(name->path);
    split_selection(name);
    if (strcasecmp(prefix, "xc") == 0 || strcasecmp(prefix, "canvas") == 0) return parse_canvas(name, error);
    if (strcasecmp(prefix, "null") == 0) {
        *name = (FileName){NAME_OF_CANVAS, "", .color = COLOR_NONE};
        return STATUS_OK;
    }
    if (strcasecmp(prefix, "mpr") == 0) {
        name->kind = NAME_IN_MEMORY;
        return name->pages ? FAIL_USAGE(error, "gpuimg takes all images of mpr:, and no indexes") : STATUS_OK;
    }
    if (strncmp(name->path, "//", 2) == 0 && prefix[0])
        return FAIL_USAGE(error, "gpuimg fetches no URL; download the file first");
    if (prefix[0] && !is_image_extension(prefix) &&
        parse_png_name(NULL, prefix, &name->png, error) != STATUS_OK)
        return FAIL_USAGE(error, "gpuimg does not support %s: as an input", prefix);
    return refuse_indirection(name->path, error);
}

Status choose_output_format(FileName *name, const char *text, size_t length, Error *error) {
    char word[LONGEST_PREFIX + 1];
    snprintf(word, sizeof word, "%.*s", (int)length, text);
    const char *format = parse_png_name(NULL, word, &name->png, error) == STATUS_OK ? "png" : word;
    if (strcasecmp(word, "icon") == 0) format = "ico";
    name->is_bmp3 = strcasecmp(word, "bmp3") == 0;
    if (name->is_bmp3) format = "bmp";
    name->is_progressive = strcasecmp(word, "pjpeg") == 0;
    if (name->is_progressive) format = "jpeg";
    name->format = write_format_named(format);
    /* ImageMagick's text of pixels is not gpuimg's. */
    if (name->format && !name->format->is_text) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg does not support writing the format '%s'", word);
}

/* After an extension that is no format's, ImageMagick keeps the input's format. Any but these might be one that
 * gpuimg lacks, such as pdf. */
static bool is_temporary(const char *extension) {
    enum { RANDOM_LETTERS = 6 }; /* the fewest in a name from mktemp */
    static const char *const usual[] = {"tmp", "temp", "part", "new", "out", "bak", "orig", "small", "thumb"};
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (strcasecmp(extension, usual[i]) == 0) return true;
    return strlen(extension) >= RANDOM_LETTERS || !extension[strspn(extension, "0123456789")];
}

const char *after_name_escape(const char *text) {
    const char *end = strncasecmp(text, "%[" NAME_KEY, strlen("%[" NAME_KEY)) == 0 ? strchr(text, ']') : NULL;
    return end ? end + 1 : NULL;
}

Status parse_output_name(const Option *option, const char *text, void *field, Error *error) {
    FileName *name = field;
    char prefix[LONGEST_PREFIX + 1];
    *name = (FileName){NAME_OF_FILE, split_prefix(text, prefix)};
    if (prefix[0] && !name->path[0]) name->path = "-";
    name->length = strlen(name->path);
    if (strcasecmp(prefix, "null") == 0) name->kind = NAME_OF_NOTHING;
    if (strcasecmp(prefix, "info") == 0) name->kind = NAME_OF_INFO;
    if (strcasecmp(prefix, "mpr") == 0) name->kind = NAME_IN_MEMORY;
    TRY(refuse_indirection(name->path, error));
    for (const char *mark = name->path; (mark = strstr(mark, "%[")); mark++)
        if (name->kind != NAME_OF_FILE || !after_name_escape(mark))
            return FAIL_USAGE(error, "of the escapes, gpuimg supports only %%[filename:KEY] in a file's name");
    const char *format = prefix[0] ? prefix : extension_of(name->path);
    if (!prefix[0] && format && !write_format_named(format) && is_temporary(format)) format = NULL;
    return name->kind == NAME_OF_FILE && format ? choose_output_format(name, format, strlen(format), error)
                                                : STATUS_OK;
}
