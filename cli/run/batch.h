/* Runs one tree of a recipe, as a job for each input. Both functions hand their failures to the observer. */
#pragma once

#include "cli/run/state.h"

/* For the tree that reads the command's inputs. Lanes take the files in turn, and each carries its file all the
 * way. A bad file does not stop the others, and the worst status is returned. */
Status run_batch(Run *run, int root, const InputList *inputs);

/* For a tree that starts with a source, a collector or a file of its own. */
Status run_alone(Run *run, int root);
