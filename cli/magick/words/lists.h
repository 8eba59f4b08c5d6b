/* The operators that rearrange the list of images. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup list_words;
