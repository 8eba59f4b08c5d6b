/* Works on several images of one input at once, so that reading, working and writing overlap. */
#pragma once

#include "cli/run/state.h"

/* Runs the decoder's current image and all that follow it. Their results are written in order. */
Status run_frames(Job *job, Decoder *decoder, Error *error);
