/* The operators that make one image of several. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup layer_words;
