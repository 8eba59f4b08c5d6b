/* The three ways in which a branch ends. Each runs what has been planned. */
#pragma once

#include "cli/run/image/branch_state.h"

/* Writes the image to the target of `node`, a NODE_WRITE. */
Status end_in_file(Branch *branch, int node, Error *error);

/* Adds the image to those that the job keeps for `node`, a NODE_KEEP. */
Status end_in_operand(Branch *branch, int node, Error *error);

/* Hands the result of `op`, the last that was planned, to the observer. */
Status end_in_report(Branch *branch, const Op *op, Error *error);
