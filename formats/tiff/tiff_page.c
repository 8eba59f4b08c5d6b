#include "formats/tiff/tiff_page.h"

#if HAVE_TIFF
#include <string.h>

#include "formats/core/ink.h"

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t otherwise) {
    libtiff.GetFieldDefaulted(tiff, tag, &otherwise);
    return otherwise;
}

/* DNG and its kin open with a thumbnail, and keep the picture in a directory below it. */
static bool is_preview_of_hidden_image(TIFF *tiff) {
    uint32_t kind = 0;
    uint16_t count = 0;
    uint64_t *offsets = NULL;
    libtiff.GetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & FILETYPE_REDUCEDIMAGE && libtiff.GetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) &&
           count > 0;
}

static Status check_samples(TIFF *tiff, const TiffPage *page, Error *error) {
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID;
    if (!is_unsigned || page->bits < 1 || page->bits > 16)
        return FAIL(error, "the TIFF has %d-bit %s samples; only unsigned ones of up to 16 bits are read",
                    page->bits,
                    is_unsigned                  ? "unsigned"
                    : format == SAMPLEFORMAT_INT ? "signed"
                                                 : "floating-point");
    if (page->photometric == PHOTOMETRIC_CFA || is_preview_of_hidden_image(tiff))
        return FAIL(error, "the TIFF is a camera raw file, which gpuimg does not develop");
    if (page->samples < 1 ||
        page->samples > (page->photometric == PHOTOMETRIC_SEPARATED ? TIFF_MAX_SAMPLES : MAX_CHANNELS))
        return FAIL(error, "the TIFF has %d channels, and the most is %d", page->samples, MAX_CHANNELS);
    return STATUS_OK;
}

static Status read_palette(TIFF *tiff, TiffPage *page, Error *error) {
    if (page->samples > 2 ||
        !libtiff.GetField(tiff, TIFFTAG_COLORMAP, &page->palette[0], &page->palette[1], &page->palette[2]))
        return FAIL(error, "damaged TIFF: its palette is missing");
    /* Entries have 16 bits, but some writers fill in only 8. */
    for (int i = 0; i < 1 << page->bits && page->bits <= 8; i++)
        if ((page->palette[0][i] | page->palette[1][i] | page->palette[2][i]) > 255) page->palette_shift = 8;
    return STATUS_OK;
}

static Status read_blocks(TIFF *tiff, TiffPage *page, Error *error) {
    page->tiled = libtiff.IsTiled(tiff);
    page->planar = short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    page->block_width = (uint32_t)page->shape.width;
    if (page->tiled) libtiff.GetField(tiff, TIFFTAG_TILEWIDTH, &page->block_width);
    libtiff.GetFieldDefaulted(tiff, page->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
                              &page->block_height);
    page->block_height = (uint32_t)min64(page->block_height, page->tiled ? UINT32_MAX : page->shape.height);
    enum { LARGEST_USUAL_TILE = 4096 };
    if (page->block_width == 0 || page->block_height == 0 ||
        page->block_width > page->shape.width + LARGEST_USUAL_TILE ||
        page->block_height > page->shape.height + LARGEST_USUAL_TILE)
        return FAIL(error, "damaged TIFF: strips or tiles of %ux%u do not fit the image", page->block_width,
                    page->block_height);
    return STATUS_OK;
}

Status tiff_page_describe(TIFF *tiff, TiffPage *page, Error *error) {
    *page = (TiffPage){.bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                       .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1)};
    page->photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK);
    TRY(check_samples(tiff, page, error));
    if (page->photometric == PHOTOMETRIC_YCBCR &&
        short_field(tiff, TIFFTAG_COMPRESSION, 0) == COMPRESSION_JPEG &&
        short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_CONTIG &&
        libtiff.SetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page->photometric = PHOTOMETRIC_RGB;

    int channels = page->samples;
    if (page->photometric == PHOTOMETRIC_PALETTE) {
        TRY(read_palette(tiff, page, error));
        channels += 2;
    } else if (page->photometric == PHOTOMETRIC_SEPARATED && page->samples >= 4) {
        channels -= 1;
    } else if (page->photometric > PHOTOMETRIC_RGB) {
        page->needs_rgba_reader = true;
        channels = 3;
    }
    uint16_t extra_count = 0, *extras = NULL;
    libtiff.GetField(tiff, TIFFTAG_EXTRASAMPLES, &extra_count, &extras);
    page->premultiplied =
        channels % 2 == 0 && extra_count > 0 && extras[extra_count - 1] == EXTRASAMPLE_ASSOCALPHA;

    page->stored_maxval = (1U << page->bits) - 1;
    uint32_t width = 0, height = 0,
             maxval = page->bits <= 8 || page->needs_rgba_reader ? 255 : page->stored_maxval;
    libtiff.GetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    libtiff.GetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    page->shape = picture_shape(width, height, channels, maxval);
    return read_blocks(tiff, page, error);
}

int64_t tiff_page_block_stride(const TiffPage *page) {
    return ceil_div((int64_t)page->block_width * (page->planar ? 1 : page->samples) * page->bits, 8);
}

static uint32_t stored_sample(const uint8_t *row, int64_t index, int bits) {
    if (bits == 8 || bits == 16) return get_sample(row, index, bits == 16);
    uint32_t value = 0;
    for (int64_t bit = index * bits; bit < (index + 1) * bits; bit++)
        value = value << 1 | ((uint32_t)row[bit >> 3] >> (7 - (bit & 7)) & 1);
    return value;
}

static void convert_pixel(const TiffPage *page, uint32_t *samples) {
    uint32_t maxval = page->shape.maxval, stored_maxval = page->stored_maxval, index = samples[0];
    int colors = color_channels(&page->shape);
    for (int c = 0; c < page->samples && stored_maxval != maxval; c++)
        samples[c] = rescale_sample(samples[c], stored_maxval, maxval);
    uint32_t alpha = samples[page->samples - 1], black = samples[3];
    for (int c = 0; c < colors; c++) {
        if (page->photometric == PHOTOMETRIC_MINISWHITE) samples[c] = maxval - samples[c];
        if (page->photometric == PHOTOMETRIC_SEPARATED)
            samples[c] = through_inks(maxval - samples[c], maxval - black, maxval);
        if (page->photometric == PHOTOMETRIC_PALETTE)
            samples[c] = page->bits <= 8 ? (uint32_t)page->palette[c][index] >> page->palette_shift
                                         : rescale_sample(page->palette[c][index], 65535, maxval);
        if (page->premultiplied && alpha > 0)
            samples[c] = (uint32_t)min64(rescale_sample(samples[c], alpha, maxval), maxval);
    }
    samples[colors] = alpha;
}

void tiff_page_convert(const TiffPage *page, const uint8_t *const *planes, int64_t width, uint8_t *out) {
    const Shape *shape = &page->shape;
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
        convert_pixel(page, samples);
        for (int c = 0; c < shape->channels; c++)
            put_sample(out, x * shape->channels + c, shape->type == SAMPLE_U16, samples[c]);
    }
}
#endif
