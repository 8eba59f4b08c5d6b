/* gpuimg's own syntax, from words to exit status. */
#pragma once

#include "ops/core/error.h"

/* `words` leaves out the program's name. It prints its own messages. */
Status run_native(int count, char *const *words);
