/* NumPy's .npy arrays. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat npy_reader;
extern const WriteFormat npy_writer;

#define NPY_MAGIC "\x93NUMPY"
enum { NPY_MAGIC_SIZE = 6 };
