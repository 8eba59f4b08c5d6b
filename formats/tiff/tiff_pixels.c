#include "formats/tiff/tiff_pixels.h"

#include <math.h>
#include <string.h>

#include "formats/core/int16.h"

static uint32_t stored_sample(const uint8_t *row, int64_t index, int bits) {
    if (bits == 8 || bits == 16) return get_sample(row, index, bits == 16);
    uint32_t value = 0;
    for (int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | ((uint32_t)row[bit >> 3] >> (7 - (bit & 7)) & 1);
    return value;
}

/* L*a*b* under D50 light, as Photoshop and ICC profiles have it, to sRGB. */
static void convert_lab(const TiffPage *page, uint32_t *samples) {
    static const double xyz_to_rgb[3][3] = {
        {3.1338561, -1.6168667, -.4906146}, {-.9787684, 1.9161415, .0334540}, {.0719453, -.2289914, 1.4052427}};
    uint32_t maxval = page->shape.maxval, half = maxval / 2 + 1;
    uint32_t sign_bit = page->photometric == PHOTOMETRIC_CIELAB ? half : 0;
    double a = ((double)(samples[1] ^ sign_bit) - half) * 128 / half,
           b = ((double)(samples[2] ^ sign_bit) - half) * 128 / half;
    double y = (100. * samples[0] / maxval + 16) / 116, xyz[3] = {y + a / 500, y, y - b / 200},
           white[3] = {.96422, 1, .82521};
    for (int i = 0; i < 3; i++)
        xyz[i] = white[i] * (xyz[i] > 6. / 29 ? xyz[i] * xyz[i] * xyz[i] : (xyz[i] - 4. / 29) * 108 / 841);
    for (int c = 0; c < 3; c++) {
        double light = xyz_to_rgb[c][0] * xyz[0] + xyz_to_rgb[c][1] * xyz[1] + xyz_to_rgb[c][2] * xyz[2];
        double level = light > .0031308 ? 1.055 * pow(light, 1 / 2.4) - .055 : 12.92 * light;
        samples[c] = (uint32_t)clamp64(lround(level * maxval), 0, maxval);
    }
}

static void convert_inks(InkProfile *profile, uint32_t maxval, uint32_t *samples) {
    uint16_t pixel[4];
    for (int c = 0; profile && c < 4; c++)
        pixel[c] = (uint16_t)rescale_sample(samples[c], maxval, UINT16_MAX);
    if (profile) ink_profile_convert(profile, &pixel, 1);
    for (int c = 0; c < 3; c++)
        samples[c] = profile ? rescale_sample(pixel[c], UINT16_MAX, maxval)
                             : through_inks(maxval - samples[c], maxval - samples[3], maxval);
}

static void convert_pixel(const TiffPage *page, InkProfile *inks, uint32_t *samples) {
    uint32_t maxval = page->shape.maxval, stored_maxval = page->stored_maxval, index = samples[0];
    int colors = color_channels(&page->shape);
    for (int c = 0; c < page->samples && stored_maxval != maxval; c++)
        samples[c] = rescale_sample(samples[c], stored_maxval, maxval);
    uint32_t alpha = samples[page->samples - 1];
    if (page->photometric == PHOTOMETRIC_SEPARATED) convert_inks(inks, maxval, samples);
    if (page->photometric == PHOTOMETRIC_CIELAB || page->photometric == PHOTOMETRIC_ICCLAB)
        convert_lab(page, samples);
    for (int c = 0; c < colors; c++) {
        if (page->photometric == PHOTOMETRIC_MINISWHITE) samples[c] = maxval - samples[c];
        if (page->photometric == PHOTOMETRIC_PALETTE)
            samples[c] = page->bits <= 8 ? (uint32_t)page->palette[c][index] >> page->palette_shift
                                         : rescale_sample(page->palette[c][index], 65535, maxval);
        if (page->premultiplied && alpha > 0)
            samples[c] = (uint32_t)min64(rescale_sample(samples[c], alpha, maxval), maxval);
    }
    samples[colors] = alpha;
}

/* Signed and floating-point samples are measurements, so their values stay as they are stored. */
static void copy_measurements(const TiffPage *page, const uint8_t *const *planes, int64_t width, uint8_t *out) {
    int64_t size = page->bits / 8, count = width * page->samples;
    if (!page->planar) memcpy(out, planes[0], (size_t)(count * size));
    for (int64_t i = 0; page->planar && i < count; i++)
        memcpy(out + i * size, planes[i % page->samples] + i / page->samples * size, (size_t)size);
    if (holds_int16(&page->shape)) widen_int16(out, count);
}

void tiff_pixels_convert(const TiffPage *page, InkProfile *inks, const uint8_t *const *planes, int64_t width,
                         uint8_t *out) {
    const Shape *shape = &page->shape;
    if (!is_picture(shape)) {
        copy_measurements(page, planes, width, out);
        return;
    }
    bool as_ours = page->photometric == PHOTOMETRIC_MINISBLACK || page->photometric == PHOTOMETRIC_RGB;
    if (as_ours && !page->planar && !page->premultiplied && page->bits % 8 == 0) {
        memcpy(out, planes[0], (size_t)(width * pixel_bytes(shape)));
        return;
    }
    for (int64_t x = 0; x < width; x++) {
        uint32_t samples[TIFF_MAX_SAMPLES] = {0};
        for (int c = 0; c < page->samples; c++)
            samples[c] = stored_sample(planes[page->planar ? c : 0], page->planar ? x : x * page->samples + c,
                                       page->bits);
        convert_pixel(page, inks, samples);
        for (int c = 0; c < shape->channels; c++)
            put_sample(out, x * shape->channels + c, shape->type == SAMPLE_U16, samples[c]);
    }
}

void tiff_pixels_fill(const TiffPage *page, double value, uint8_t *block, int64_t size) {
    int32_t whole = fabs(value) <= -(double)INT32_MIN ? (int32_t)(int64_t)value : 0;
    if (page->shape.type == SAMPLE_F32) memcpy(&whole, &(float){(float)value}, sizeof whole);
    if (page->bits % 8 != 0 || page->bits == 8) memset(block, page->bits == 8 ? whole : 0, (size_t)size);
    for (int64_t i = 0; page->bits == 16 && i < size / 2; i++)
        ((uint16_t *)block)[i] = (uint16_t)whole;
    for (int64_t i = 0; page->bits == 32 && i < size / 4; i++)
        ((int32_t *)block)[i] = whole;
}
