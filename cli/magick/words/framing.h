/* The operators that cut an image down or add to its edges. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup framing_words;
