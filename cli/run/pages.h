/* Reads a job's input, and runs those of its images that are asked for. */
#pragma once

#include "cli/run/state.h"

Status run_pages(Job *job, Error *error);
