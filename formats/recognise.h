/* Finds an input's format by its content. */
#pragma once

#include "formats/core/decoder.h"

/* Makes a decoder for the input, to be freed with decoder_close(). If the input is empty or in a format that we
 * do not read, the error says which. */
Status decoder_open(Input *input, DecodeLimits limits, Decoder **decoder, Error *error);
