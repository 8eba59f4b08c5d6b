/* The operators that change what a pixel consists of: colour space, channels, depth and palette. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup channel_words;

/* True if all that the action does is to choose a palette of `count` colours. */
bool only_chooses_palette(const Action *action);
