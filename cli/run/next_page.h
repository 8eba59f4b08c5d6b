/* Chooses among the images of an input, as --page asks. */
#pragma once

#include "cli/run/state.h"

/* Reads the header of the next image that the job wants; `*found` is false after the last. It fails if the
 * input ends before the first of them, or if --in-place would lose an image. */
Status next_page(const Job *job, Decoder *decoder, bool *found, Error *error);
