/* A list of named texts, held in a Bytes. A JPEG has only comments; a PNG may have any names. */
#pragma once

#include "ops/core/bytes.h"

#define COMMENT_NAME "Comment"

typedef struct {
    const char *name, *value;
    bool is_latin1; /* otherwise it counts as UTF-8; its bytes are never converted */
} NamedText;

/* The value ends after `length` bytes, or at a zero before that. */
void texts_add(Bytes *list, NamedText text, size_t length);
/* Steps through a list. `at` starts at 0. Returns false at the end. */
bool texts_next(const Bytes *list, size_t *at, NamedText *text);
/* These two ignore the case of names. */
bool is_comment(const NamedText *text);
void texts_remove(Bytes *list, const char *name);
