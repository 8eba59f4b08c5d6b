/* The settings, which later operators, inputs and outputs look at. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup style_words, file_words, command_words;

extern const Style default_style;

/* The defaults, with those of `last` that say how operators work. */
Style settings_for_operators(const Style *last);
