/* Runs a planned branch: chooses its device, and uses the card's codecs where the formats offer them. Whatever
 * such a codec declines goes to the format's library, with the same result. */
#pragma once

#include "cli/run/image/branch_state.h"

/* Chooses the device and readies the input, setting `executor` and `reader`. `format` is that of the result, or
 * NULL. The functions below come after it. */
Status branch_start(Branch *branch, const WriteFormat *format, Error *error);

/* Leaves the branch's result in `buffer`. */
Status branch_store(Branch *branch, Buffer *buffer, Error *error);

/* Stores the result so far in the lane's `result`, and makes the branch one that only reads that. */
Status branch_settle(Branch *branch, Error *error);

Status branch_encode(Branch *branch, Encoder *encoder, Error *error);
