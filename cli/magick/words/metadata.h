/* The operators for what travels with the pixels. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup metadata_words;
