/* The operators that resample. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup resizing_words;
