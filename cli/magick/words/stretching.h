/* The operators whose curve is taken from the image. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup stretching_words;
