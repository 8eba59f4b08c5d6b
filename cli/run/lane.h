/* A lane's buffers are costly to make and to free, most of all the pinned ones, so lanes are reused. */
#pragma once

#include "cli/run/state.h"

/* Returns a lane for the calling thread, or NULL when memory runs out. */
Lane *lane_open(Run *run, int threads);

/* Frees the lane's buffers. It may still be used. */
void lane_trim(Lane *lane);

/* Keeps the lane for a later lane_open(), or for the end of the process to free. It takes NULL. */
void lane_leave(Lane *lane);
