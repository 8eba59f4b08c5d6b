/* -annotate and its settings. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup text_words;
