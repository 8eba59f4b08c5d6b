#include "formats/tiff/tiff_page.h"

static uint16_t short_field(TIFF *tiff, uint32_t tag, uint16_t otherwise) {
    libtiff.TIFFGetFieldDefaulted(tiff, tag, &otherwise);
    return otherwise;
}

/* DNG and its kin open with a thumbnail, and keep the picture in a directory below it. */
bool tiff_is_camera_raw(TIFF *tiff) {
    if (short_field(tiff, TIFFTAG_PHOTOMETRIC, 0) == PHOTOMETRIC_CFA) return true;
    uint32_t kind = 0;
    uint16_t count = 0;
    uint64_t *offsets = NULL;
    libtiff.TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return kind & FILETYPE_REDUCEDIMAGE && libtiff.TIFFGetField(tiff, TIFFTAG_SUBIFD, &count, &offsets) &&
           count > 0;
}

static Status choose_type(TIFF *tiff, TiffPage *page, Error *error) {
    uint16_t format = short_field(tiff, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT);
    bool is_unsigned = format == SAMPLEFORMAT_UINT || format == SAMPLEFORMAT_VOID,
         is_signed = format == SAMPLEFORMAT_INT, is_float = format == SAMPLEFORMAT_IEEEFP;
    if (is_unsigned && page->bits >= 1 && page->bits <= 16) {
        page->stored_maxval = (1U << page->bits) - 1;
        page->shape =
            picture_shape(0, 0, 0, page->bits <= 8 || page->needs_rgba_reader ? 255 : page->stored_maxval);
        return STATUS_OK;
    }
    if (!(is_signed && page->bits == 16) && !((is_signed || is_float) && page->bits == 32))
        return FAIL(error,
                    "the TIFF has %d-bit %s samples; gpuimg reads unsigned ones of up to 16 bits, int16, int32 "
                    "and float32",
                    page->bits,
                    is_unsigned ? "unsigned"
                    : is_signed ? "signed"
                    : is_float  ? "floating-point"
                                : "complex");
    if (page->photometric > PHOTOMETRIC_RGB)
        return FAIL(error, "the TIFF has signed or floating-point samples, which are read only as gray or RGB");
    page->shape =
        (Shape){.type = is_float ? SAMPLE_F32 : SAMPLE_I32, .maxval = page->bits == 16 ? INT16_MAX : 0};
    return STATUS_OK;
}

static Status check_samples(TIFF *tiff, const TiffPage *page, Error *error) {
    if (tiff_is_camera_raw(tiff))
        return FAIL(error, "the TIFF is a camera raw file, which gpuimg does not develop");
    if (page->samples < 1 ||
        page->samples > (page->photometric == PHOTOMETRIC_SEPARATED ? TIFF_MAX_SAMPLES : MAX_CHANNELS))
        return FAIL(error, "the TIFF has %d channels, and the most is %d", page->samples, MAX_CHANNELS);
    return STATUS_OK;
}

static Status read_palette(TIFF *tiff, TiffPage *page, Error *error) {
    if (page->samples > 2 ||
        !libtiff.TIFFGetField(tiff, TIFFTAG_COLORMAP, &page->palette[0], &page->palette[1], &page->palette[2]))
        return FAIL(error, "damaged TIFF: its palette is missing");
    /* Entries have 16 bits, but some writers fill in only 8. */
    for (int i = 0; i < 1 << page->bits && page->bits <= 8; i++)
        if ((page->palette[0][i] | page->palette[1][i] | page->palette[2][i]) > 255) page->palette_shift = 8;
    return STATUS_OK;
}

static Status read_blocks(TIFF *tiff, TiffPage *page, Error *error) {
    page->tiled = libtiff.TIFFIsTiled(tiff);
    page->block_width = (uint32_t)page->shape.width;
    if (page->tiled) libtiff.TIFFGetField(tiff, TIFFTAG_TILEWIDTH, &page->block_width);
    libtiff.TIFFGetFieldDefaulted(tiff, page->tiled ? TIFFTAG_TILELENGTH : TIFFTAG_ROWSPERSTRIP,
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

static Status choose_channels(TIFF *tiff, TiffPage *page, Error *error) {
    Shape *shape = &page->shape;
    shape->channels = page->needs_rgba_reader ? 3 : page->samples;
    if (page->photometric == PHOTOMETRIC_SEPARATED && !page->needs_rgba_reader) shape->channels -= 1;
    if (page->photometric == PHOTOMETRIC_PALETTE) {
        TRY(read_palette(tiff, page, error));
        shape->channels += 2;
    }
    /* Where the tag is missing, as OpenCV leaves it, the channel is alpha. */
    uint16_t count = 0, *extras = NULL;
    if (has_extra_channel(shape) && libtiff.TIFFGetField(tiff, TIFFTAG_EXTRASAMPLES, &count, &extras) &&
        count > 0) {
        page->premultiplied = extras[count - 1] == EXTRASAMPLE_ASSOCALPHA;
        shape->last_is_data = extras[count - 1] == EXTRASAMPLE_UNSPECIFIED;
    }
    return STATUS_OK;
}

static bool is_converted_here(const TiffPage *page) {
    if (page->photometric == PHOTOMETRIC_CIELAB || page->photometric == PHOTOMETRIC_ICCLAB)
        return page->samples >= 3 && page->bits % 8 == 0;
    if (page->photometric == PHOTOMETRIC_SEPARATED) return page->samples >= 4;
    return page->photometric <= PHOTOMETRIC_PALETTE;
}

Status tiff_page_describe(TIFF *tiff, bool wants_indices, TiffPage *page, Error *error) {
    *page = (TiffPage){.bits = short_field(tiff, TIFFTAG_BITSPERSAMPLE, 1),
                       .samples = short_field(tiff, TIFFTAG_SAMPLESPERPIXEL, 1),
                       .photometric = short_field(tiff, TIFFTAG_PHOTOMETRIC, PHOTOMETRIC_MINISBLACK),
                       .compression = short_field(tiff, TIFFTAG_COMPRESSION, COMPRESSION_NONE)};
    page->planar = short_field(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) == PLANARCONFIG_SEPARATE;
    TRY(check_samples(tiff, page, error));
    if (page->photometric == PHOTOMETRIC_YCBCR && page->compression == COMPRESSION_JPEG && !page->planar &&
        libtiff.TIFFSetField(tiff, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB))
        page->photometric = PHOTOMETRIC_RGB;
    page->needs_rgba_reader = !is_converted_here(page);
    TRY(choose_type(tiff, page, error));
    if (page->photometric == PHOTOMETRIC_PALETTE && wants_indices) {
        page->photometric = PHOTOMETRIC_MINISBLACK;
        page->stored_maxval = page->shape.maxval;
    }
    TRY(choose_channels(tiff, page, error));
    uint32_t width = 0, height = 0;
    libtiff.TIFFGetField(tiff, TIFFTAG_IMAGEWIDTH, &width);
    libtiff.TIFFGetField(tiff, TIFFTAG_IMAGELENGTH, &height);
    page->shape.width = width, page->shape.height = height;
    return read_blocks(tiff, page, error);
}
