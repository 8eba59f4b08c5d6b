#include "formats/jpeg/read/jpeg_inks.h"

enum { PIXELS_AT_ONCE = 256 };

static void through_profile(InkProfile *profile, const uint8_t *lights, int64_t count, uint8_t *out) {
    uint16_t pixels[PIXELS_AT_ONCE][4];
    for (int64_t x = 0; x < count; x++)
        for (int c = 0; c < 4; c++)
            pixels[x][c] = (uint16_t)(257 * (255 - *lights++));
    ink_profile_convert(profile, pixels, count);
    for (int64_t x = 0; x < count; x++)
        for (int c = 0; c < 3; c++)
            *out++ = (uint8_t)((pixels[x][c] + 128) / 257);
}

void jpeg_read_ink_row(struct jpeg_decompress_struct *jpeg, JSAMPROW inks, InkProfile *profile, uint8_t *out) {
    int64_t width = jpeg->output_width;
    jpeg_read_scanlines(jpeg, &inks, 1);
    /* Adobe stores the light that each ink lets through, and others the ink. */
    for (int64_t i = 0; !jpeg->saw_Adobe_marker && i < 4 * width; i++)
        inks[i] ^= 255;
    for (int64_t x = 0; profile && x < width; x += PIXELS_AT_ONCE)
        through_profile(profile, inks + 4 * x, min64(width - x, PIXELS_AT_ONCE), out + 3 * x);
    for (int64_t x = 0; !profile && x < width; x++)
        for (int c = 0; c < 3; c++)
            out[3 * x + c] = (uint8_t)through_inks(inks[4 * x + c], inks[4 * x + 3], 255);
}
