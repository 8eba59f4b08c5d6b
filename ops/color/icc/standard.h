/* The ICC profiles of standard colour spaces, and what any profile's header says. */
#pragma once

#include "ops/core/bytes.h"

typedef enum { GAMUT_SRGB, GAMUT_DISPLAY_P3, GAMUT_DCI_P3, GAMUT_REC2020, GAMUT_GRAY } Gamut;

/* Fills the empty `icc` with a profile that has sRGB's tone curve, or a straight one. The bytes are the same on
 * every run. It fails if Little CMS is missing or memory runs out. */
Status make_standard_profile(Gamut gamut, bool is_linear, Bytes *icc, Error *error);

/* Returns 1 for a profile of gray images, 3 for one of RGB, and 0 for anything else, such as no bytes at all.
 */
int profile_channels(const Bytes *icc);
bool is_cmyk_profile(const Bytes *icc);
