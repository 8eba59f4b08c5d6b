/* JPEG, through libjpeg-turbo. */
#pragma once

#include "formats/decoder.h"
#include "formats/encoder.h"

extern const ReadFormat jpeg_reader;
extern const WriteFormat jpeg_writer;
