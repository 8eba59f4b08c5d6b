/* Messages for words that were probably meant as something else. */
#pragma once

#include "cli/native/command.h"

/* Returns the usage error for a word that stands where an op's name is due. */
Status unknown_op(const char *name, Error *error);

/* Fails if `word` is another program's name for one of our ops, with or without ImageMagick's dash. */
Status refuse_foreign_op(const char *word, Error *error);

/* Fails if a collector's last path is no file and nothing names its result, so that the path was meant to. */
Status refuse_collector_out(const Command *command, Error *error);

/* Fails if the command's first path is no file but an op that lacks its 'then', or an 'also' that lacks its
 * --to. `parsed` is the status of the parse so far, which is returned otherwise. */
Status refuse_misplaced_word(const Command *command, Status parsed, Error *error);
