#include "cli/run/files/template.h"

#include <ctype.h>
#include <inttypes.h>
#include <string.h>

static const char *const field_names[FIELD_COUNT] = {"name", "ext", "dir", "n", "width", "height"};

enum { LITERAL = -1, INVALID = -2 };

/* A field, or one character that stands for itself. */
typedef struct {
    int field, length, digits;
} Token;

static Token next_token(const char *text) {
    if (*text != '{' && *text != '}') return (Token){LITERAL, 1};
    if (text[1] == text[0]) return (Token){LITERAL, 2};
    for (int field = 0; field < FIELD_COUNT && *text == '{'; field++) {
        int length = 1 + (int)strlen(field_names[field]);
        if (strncmp(text + 1, field_names[field], (size_t)length - 1) != 0) continue;
        if (text[length] == '}') return (Token){field, length + 1};
        if (field < FIELD_N || text[length] != ':') continue;
        const char *digit = text + length + 1 + (text[length + 1] == '0');
        if (isdigit((unsigned char)*digit) && digit[1] == '}')
            return (Token){field, (int)(digit + 2 - text), *digit - '0'};
    }
    return (Token){INVALID, 1};
}

Status template_check(const char *template, Error *error) {
    if (!*template) return FAIL_USAGE(error, "--to needs a name");
    for (const char *at = template; *at; at += next_token(at).length)
        if (next_token(at).field == INVALID)
            return FAIL_USAGE(error,
                              "--to cannot fill in '%.*s'; it knows {name}, {ext}, {dir}, {n}, {width} and "
                              "{height}, and takes {{ and }} for braces",
                              (int)min64((int64_t)strcspn(at, "}") + 1, 40), at);
    return STATUS_OK;
}

unsigned template_fields(const char *template) {
    unsigned fields = 0;
    for (const char *at = template; *at; at += next_token(at).length)
        if (next_token(at).field >= 0) fields |= 1U << next_token(at).field;
    return fields;
}

bool template_ends_in_extension(const char *template) {
    const char *dot = strrchr(template, '.');
    return dot && strcmp(dot, ".{ext}") == 0;
}

void template_fill(const char *template, const FieldValue values[FIELD_COUNT], Bytes *name) {
    for (const char *at = template; *at; at += next_token(at).length) {
        Token token = next_token(at);
        if (token.field < 0)
            bytes_append(name, at, 1);
        else if (values[token.field].text)
            bytes_append(name, values[token.field].text, (size_t)values[token.field].value);
        else
            bytes_printf(name, "%0*" PRId64, token.digits, values[token.field].value);
    }
}

/* "%20d" is a space in a URL, so a width must start with 0. */
static Token next_percent_token(const char *text) {
    if (text[0] != '%') return (Token){LITERAL, 1};
    if (text[1] == 'd') return (Token){FIELD_N, 2};
    if (text[1] == '0' && isdigit((unsigned char)text[2]) && text[3] == 'd')
        return (Token){FIELD_N, 4, text[2] - '0'};
    return (Token){LITERAL, text[1] == '%' ? 2 : 1};
}

const char *after_number_mark(const char *path) {
    for (; *path; path += next_percent_token(path).length)
        if (next_percent_token(path).field == FIELD_N) return path + next_percent_token(path).length;
    return NULL;
}

void fill_in_number(const char *path, int64_t number, Bytes *name) {
    for (; *path; path += next_percent_token(path).length) {
        Token token = next_percent_token(path);
        if (token.field == FIELD_N)
            bytes_printf(name, "%0*" PRId64, token.digits, number);
        else
            bytes_append(name, path, 1);
    }
}
