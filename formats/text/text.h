/* Numbers as text. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

/* Whitespace-separated integers. It has no signature, so it is tried last and only on request. */
extern const ReadFormat text_reader;

/* Whether nothing but white space is left of the input. */
bool text_is_blank(Input *input);

/* One number a line, and one row a line. Both write a table with named columns as CSV. */
extern const WriteFormat text_writer, csv_writer;
