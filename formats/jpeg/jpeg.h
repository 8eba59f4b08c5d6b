/* JPEG, through libjpeg-turbo. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat jpeg_reader;
extern const WriteFormat jpeg_writer;
