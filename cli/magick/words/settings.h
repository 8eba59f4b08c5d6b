/* The settings, which later operators, inputs and outputs look at. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup style_words, file_words, command_words;

extern const Style default_style;

/* Stores an int64_t in milliseconds. */
Status parse_delay(const Option *option, const char *text, void *field, Error *error);

/* Takes from `later` those settings for operators that `own` has left at their defaults. */
Style with_later_settings(Style own, const Style *later);
