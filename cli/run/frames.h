/* A stream of images: one is read while the one before is worked on and the one before that is written. */
#pragma once

#include "cli/run/job.h"

/* Runs the decoder's current image and all that follow it. */
Status run_frames(Runner *runner, Decoder *decoder, Destination *out, Error *error);
