/* The operators that make one image of several. */
#pragma once

#include "cli/magick/words/word.h"

extern const WordGroup layer_words;

/* The Performer of -composite, which is also the work of the command of that name. */
Status composite_list(Session *session, const Action *action, Error *error);
