/* The operators on transparency. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup alpha_words;
