/* Reads a job's input, and runs those of its images that are asked for. In a long stream, one image is read
 * while the one before is worked on and the one before that is written. */
#pragma once

#include "cli/run/state.h"

Status run_pages(Job *job, Error *error);
