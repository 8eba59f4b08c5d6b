/* A HEIF file may name its colour space by the numbers of ITU-T H.273, where other formats carry a profile. */
#pragma once

#include "formats/core/decoder.h"

/* Gives the current image the profile that the two numbers describe, unless it has one or they mean sRGB. It
 * warns of a high dynamic range, which a profile does not express, and fails if Little CMS is missing. */
Status take_color_codes(Decoder *decoder, int primaries, int transfer, Error *error);
