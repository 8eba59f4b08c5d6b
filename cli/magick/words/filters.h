/* The operators that look at a pixel's neighbours. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup filter_words;
