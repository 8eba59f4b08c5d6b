/* GIF, through giflib. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat gif_reader;
extern const WriteFormat gif_writer;
