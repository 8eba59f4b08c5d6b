/* Messages for words that were probably meant as something else. */
#pragma once

#include "cli/native/command.h"

/* Returns the usage error for a word that stands where an op's name is due. */
Status unknown_op(const char *name, Error *error);

/* Fails if `word` is another program's name for one of our ops, with or without ImageMagick's dash. */
Status refuse_foreign_op(const char *word, Error *error);

/* Fails if the command's first path is no file but an op that lacks its 'then', or an 'also' that lacks its
 * --to. `parsed` is the status of the parse so far, which is returned otherwise. */
Status refuse_misplaced_word(const Command *command, Status parsed, Error *error);
