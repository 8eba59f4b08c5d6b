/* Runs recipes. It never prints or exits: what there is to say goes to the observer. */
#pragma once

#include "cli/run/device.h"
#include "cli/run/recipe.h"
#include "ops/engine/timeline.h"

/* It must stay at its address. Keep it static: what it holds of the GPU is left for the end of the process to
 * free, which is quicker. */
typedef struct {
    const Settings *settings;
    const Observer *observer;
    Device device;
    Timeline timeline; /* filled in under --time */
    Totals totals;
} Runner;

/* `settings` must have been through settings_resolve(). Both are borrowed. */
void runner_open(Runner *runner, const Settings *settings, const Observer *observer);

/* Runs each tree of the recipe, those that give operands first. The node that reads the command's inputs gets
 * `paths`, or standard input if there are none. Every failure has gone to the observer by the time that it
 * returns. A runner may run several recipes, one after another, but each only once. */
Status runner_run(Runner *runner, Recipe *recipe, const char *const *paths, int path_count);

/* Must be called before the process exits. */
void runner_close(Runner *runner);
