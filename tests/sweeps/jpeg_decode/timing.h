/* Checks and times the decoder on real files. */
#pragma once

#include "ops/engine/backend.h"

/* Prints a line for each scale. It fails unless the kernels decode the file to libjpeg-turbo's pixels. */
Status time_file(const Backend *backend, const char *path, Error *error);
