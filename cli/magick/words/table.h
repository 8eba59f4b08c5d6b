/* All the words that are supported. */
#pragma once

#include "cli/magick/words/word.h"

/* In the order of the manual, and ended by NULL. */
extern const WordGroup *const word_groups[];

/* In any letter case. Returns NULL if that command has no such word. */
const Word *word_named(const char *name, MagickCommand command);
