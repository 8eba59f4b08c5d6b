/* The operators that change tones. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup tone_words;
