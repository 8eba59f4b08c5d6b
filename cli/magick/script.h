/* Reads a command's words into actions. It touches no image, so a word that is refused has changed nothing. */
#pragma once

#include "cli/magick/action.h"

/* Starts zeroed. It borrows the words. */
typedef struct {
    MagickCommand command;
    Action *actions; /* in the order in which they run; an output is the last */
    int count;
    Style style; /* after the last word */
    char *const *words;
    int word_count;
} Script;

/* The commands' names, in the order of MagickCommand and ended by NULL. */
extern const char *const magick_commands[];

/* Call script_free() whatever the result. */
Status script_parse(Script *script, MagickCommand command, int count, char *const *words, Error *error);
/* Reads the words again from those of `late`, the placeholder that was action number `index`, with `value` in
 * place of its own. Earlier actions stay as they are. A setting leaves no action at `index`. */
Status script_resume(Script *script, int index, const Action *late, const char *value, Error *error);
void script_free(Script *script);
