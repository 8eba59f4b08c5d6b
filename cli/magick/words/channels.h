/* The operators that change what a pixel consists of: colour space, channels, depth and palette. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup channel_words;
