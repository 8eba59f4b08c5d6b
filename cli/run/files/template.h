/* Output names with places to fill: the {fields} of --to, and the %d of a plain OUT. What is filled in is never
 * read again, so a file's name cannot act as a template. */
#pragma once

#include "ops/core/bytes.h"

enum { FIELD_NAME, FIELD_EXT, FIELD_DIR, FIELD_N, FIELD_WIDTH, FIELD_HEIGHT, FIELD_COUNT };

/* Sets of fields, as template_fields() returns them. */
enum {
    FIELDS_OF_INPUT = 1 << FIELD_NAME | 1 << FIELD_EXT | 1 << FIELD_DIR,
    FIELDS_OF_IMAGE = 1 << FIELD_N | 1 << FIELD_WIDTH | 1 << FIELD_HEIGHT,
};

typedef struct {
    const char *text; /* NULL for a number */
    int64_t value;    /* the number, or the text's length */
} FieldValue;

/* Refuses an unknown field or a stray brace. {{ and }} stand for braces, and {n:3} pads a number with zeros. */
Status template_check(const char *template, Error *error);

/* The functions below take a template that has passed that check. */
unsigned template_fields(const char *template);
bool template_ends_in_extension(const char *template);
/* Appends to `name`, without a final zero. */
void template_fill(const char *template, const FieldValue values[FIELD_COUNT], Bytes *name);

/* Returns what follows the first %d or %0Nd of `path`, or NULL if it has none. Beside one, %% is a percent
 * sign. */
const char *after_number_mark(const char *path);
/* Appends to `name`, without a final zero. */
void fill_in_number(const char *path, int64_t number, Bytes *name);
