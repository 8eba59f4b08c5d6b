/* The operators that turn and mirror. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup turning_words;
