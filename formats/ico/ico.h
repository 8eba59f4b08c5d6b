/* Windows icons: a directory of one drawing in several sizes, each a PNG file or a bitmap with a mask. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat ico_reader;
extern const WriteFormat ico_writer;

/* The header is this signature and two bytes that count the entries. Numbers are little-endian. */
#define ICO_SIGNATURE "\0\0\1\0"
enum { ICO_COUNT_AT = 4, ICO_HEADER_SIZE = 6 };

/* An entry starts with a byte each for the width and the height, where 0 means the largest side. */
enum { ICO_PLANES_AT = 4, ICO_BITS_AT = 6, ICO_SIZE_AT = 8, ICO_OFFSET_AT = 12, ICO_ENTRY_SIZE = 16 };
enum { ICO_MAX_SIDE = 256 };
