/* Turns CMYK into RGB: through the file's colour profile if it has one, and otherwise by multiplying. */
#pragma once

#include "formats/core/decoder.h"

/* One RGB sample from the light that a coloured ink and the black ink let through. No profile is applied. */
static inline uint32_t through_inks(uint32_t color_light, uint32_t black_light, uint32_t maxval) {
    return (color_light * black_light + maxval / 2) / maxval;
}

typedef struct InkProfile InkProfile;

/* Unless `*profile` is open already, opens the one in the decoder's metadata, or else its limits. It stays NULL
 * if there is none, or with a warning if that is unusable. This takes some milliseconds, so it is best left
 * until rows are read. */
Status ink_profile_open(Decoder *decoder, InkProfile **profile, Error *error);

/* Each pixel has four amounts of ink from 0 to 65535. Its first three become sRGB, relative colorimetric. */
void ink_profile_convert(InkProfile *profile, uint16_t (*pixels)[4], int64_t count);

/* Leaves `*profile` NULL, which it may already be. */
void ink_profile_close(InkProfile **profile);
