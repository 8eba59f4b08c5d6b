/* Has libtiff lay out a file: its pages, their tags, and the strips that tiff_strips.c prepares. */
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/io/deflate.h"
#include "formats/tiff/tiff.h"
#include "formats/tiff/tiff_exif.h"
#include "formats/tiff/tiff_iptc.h"
#include "formats/tiff/tiff_strips.h"
#include "formats/tiff/tiff_tags.h"

#define CLASSIC_TIFF_BYTES INT64_C(4000000000)

enum { WIDEST_JPEG = 65500 };

static const TiffParams defaults = {AS_DEFLATE, DEFLATE_FAST, .jpeg_quality = 75};

static const Option options[] = {
    {"compression", 0, "C", parse_choice, offsetof(TiffParams, compression),
     .choices =
         (const char *const[]){"none", "lzw", "deflate", "zstd", "g4", "jpeg", "packbits", "lzma", "g3", NULL},
     .help = "none, lzw, deflate (the default), zstd, lzma, packbits, jpeg;\n"
             "or g4 or g3, which make the image black and white"},
    {"jpeg-quality", 0, "Q", parse_integer, offsetof(TiffParams, jpeg_quality), 1, 100,
     .help = "for --compression jpeg, from 1 to 100 (default 75)"},
    EFFORT_OPTION(offsetof(TiffParams, effort)),
    ONE_BIT_OPTION(offsetof(TiffParams, one_bit)),
    UNSCALED_OPTION(offsetof(TiffParams, unscaled)),
    {0},
};

typedef struct {
    Encoder base;
    TIFF *tiff;
    int spool;               /* libtiff must seek, so for a pipe the file is made in memory; else 0 */
    int64_t pages_described; /* by the ImageJ or OME description that was kept, or 0 */
} TiffEncoder;

static Status checked(const TiffEncoder *encoder, bool succeeded, Error *error) {
    if (succeeded) return STATUS_OK;
    if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO)
        error_set(error, "%s", strerror(errno));
    else
        error_set(error, "cannot write TIFF: %s (past 4 GiB, use --format bigtiff)", libtiff_message());
    return encoder_failed(&encoder->base, error);
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    const TiffEncoder *encoder = (TiffEncoder *)writer;
    tmsize_t (*write_strip)(TIFF *, uint32_t, void *, tmsize_t) = compression_of(&encoder->base) == AS_DEFLATE
                                                                      ? libtiff.TIFFWriteRawStrip
                                                                      : libtiff.TIFFWriteEncodedStrip;
    uint32_t strip = (uint32_t)(rows.first / writer->row_multiple);
    for (size_t at = 0, length = 0; at < size; at += sizeof length + length) {
        memcpy(&length, data + at, sizeof length);
        TRY(checked(
            encoder,
            write_strip(encoder->tiff, strip++, (void *)(data + at + sizeof length), (tmsize_t)length) >= 0,
            error));
    }
    return STATUS_OK;
}

static int descriptor(const TiffEncoder *encoder) {
    return encoder->base.output->seekable ? encoder->base.output->fd : encoder->spool;
}

static Status end_page(RowWriter *writer, Error *error) {
    const TiffEncoder *encoder = (TiffEncoder *)writer;
    return checked(encoder, libtiff.TIFFWriteDirectory(encoder->tiff), error);
}

static Status open_file(TiffEncoder *encoder, Error *error) {
    const Output *output = encoder->base.output;
    TRY(libtiff_load(error));
    if (!output->seekable) encoder->spool = memfd_create("tiff", MFD_CLOEXEC);
    if (encoder->spool < 0) return FAIL(error, "%s", strerror(errno));
    bool big =
        encoder->base.format == &bigtiff_writer || image_bytes(&encoder->base.shape) > CLASSIC_TIFF_BYTES;
    encoder->tiff = libtiff.TIFFFdOpen(descriptor(encoder), "output", big ? "w8" : "w");
    return checked(encoder, encoder->tiff != NULL, error);
}

static void set_layout(TIFF *tiff, const Encoder *encoder) {
    const Shape *shape = &encoder->shape;
    int gray = tiff_stored_bits(encoder) == 1 ? PHOTOMETRIC_MINISWHITE : PHOTOMETRIC_MINISBLACK;
    libtiff.TIFFSetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)shape->width);
    libtiff.TIFFSetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)shape->height);
    libtiff.TIFFSetField(tiff, TIFFTAG_BITSPERSAMPLE, tiff_stored_bits(encoder));
    libtiff.TIFFSetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
    libtiff.TIFFSetField(tiff, TIFFTAG_PHOTOMETRIC, color_channels(shape) == 3 ? PHOTOMETRIC_RGB : gray);
    libtiff.TIFFSetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    libtiff.TIFFSetField(tiff, TIFFTAG_ROWSPERSTRIP,
                         (uint32_t)min64(encoder->rows.row_multiple, shape->height));
    if (!is_picture(shape))
        libtiff.TIFFSetField(tiff, TIFFTAG_SAMPLEFORMAT,
                             shape->type == SAMPLE_F32 ? SAMPLEFORMAT_IEEEFP : SAMPLEFORMAT_INT);
    if (has_extra_channel(shape))
        libtiff.TIFFSetField(tiff, TIFFTAG_EXTRASAMPLES, 1,
                             &(uint16_t){has_alpha(shape) ? EXTRASAMPLE_UNASSALPHA : EXTRASAMPLE_UNSPECIFIED});
}

static void set_compression(TIFF *tiff, const Encoder *encoder) {
    static const int codes[] = {[AS_PLAIN] = COMPRESSION_NONE,
                                [AS_LZW] = COMPRESSION_LZW,
                                [AS_DEFLATE] = COMPRESSION_ADOBE_DEFLATE,
                                [AS_ZSTD] = COMPRESSION_ZSTD,
                                [AS_FAX] = COMPRESSION_CCITTFAX4,
                                [AS_JPEG] = COMPRESSION_JPEG,
                                [AS_PACKBITS] = COMPRESSION_PACKBITS,
                                [AS_LZMA] = COMPRESSION_LZMA,
                                [AS_OLD_FAX] = COMPRESSION_CCITTFAX3};
    const TiffParams *params = encoder->params;
    libtiff.TIFFSetField(tiff, TIFFTAG_COMPRESSION, codes[params->compression]);
    if (tiff_uses_predictor(encoder)) libtiff.TIFFSetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (params->compression == AS_JPEG)
        libtiff.TIFFSetField(tiff, TIFFTAG_JPEGQUALITY, (int)params->jpeg_quality);
    if (params->compression == AS_ZSTD)
        libtiff.TIFFSetField(tiff, TIFFTAG_ZSTD_LEVEL, 2 * (int)params->effort + 1);
}

/* libtiff always appends at the file's present end, so directories of our own can go before the page. */
static Status write_exif(TiffEncoder *encoder, Error *error) {
    off_t end = lseek(descriptor(encoder), 0, SEEK_END);
    Bytes directories = {0};
    tiff_exif_set(encoder->tiff, &encoder->base.metadata.exif, (uint64_t)end, &directories);
    Status status = bytes_status(&directories, error);
    errno = ENOSPC; /* a short write sets none */
    if (status == STATUS_OK && directories.size > 0 &&
        pwrite(descriptor(encoder), directories.data, directories.size, end) != (ssize_t)directories.size)
        status = FAIL(error, "%s", strerror(errno));
    errno = 0;
    bytes_free(&directories);
    return status;
}

static Status set_metadata(TiffEncoder *encoder, Error *error) {
    TIFF *tiff = encoder->tiff;
    const Metadata *metadata = &encoder->base.metadata;
    if (metadata->icc.size > 0)
        libtiff.TIFFSetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)metadata->icc.size, metadata->icc.data);
    if (metadata->xmp.size > 0)
        libtiff.TIFFSetField(tiff, TIFFTAG_XMLPACKET, (uint32_t)metadata->xmp.size, metadata->xmp.data);
    if (metadata->iptc.size > 0) tiff_iptc_set(tiff, &encoder->base.metadata.iptc);
    if (metadata->orientation > 1) libtiff.TIFFSetField(tiff, TIFFTAG_ORIENTATION, metadata->orientation);
    if (metadata->x_dpi > 0) {
        libtiff.TIFFSetField(tiff, TIFFTAG_RESOLUTIONUNIT,
                             (int[]){RESUNIT_INCH, RESUNIT_CENTIMETER, RESUNIT_NONE}[metadata->unit]);
        libtiff.TIFFSetField(tiff, TIFFTAG_XRESOLUTION, in_own_unit(metadata, metadata->x_dpi));
        libtiff.TIFFSetField(tiff, TIFFTAG_YRESOLUTION, in_own_unit(metadata, metadata->y_dpi));
    }
    if (metadata->exif.size > 0) TRY(write_exif(encoder, error));
    const char *warning = tiff_tags_set(tiff, &encoder->base.shape, metadata,
                                        encoder->base.images_begun == 1 ? &encoder->pages_described : NULL);
    if (warning) encoder_warn(&encoder->base, "%s", warning);
    return STATUS_OK;
}

static Status check_compression(const Encoder *base, Error *error) {
    const char *name = options->choices[compression_of(base)];
    bool changes_samples = is_fax(compression_of(base)) || compression_of(base) == AS_JPEG;
    if (changes_samples && ((const TiffParams *)base->params)->unscaled)
        return FAIL(error, "--compression %s changes the samples, so it cannot go with --unscaled", name);
    if (is_fax(compression_of(base)) && !is_picture(&base->shape))
        return FAIL(error, "--compression %s is for black and white, and cannot hold %s", name,
                    shape_type_name(&base->shape));
    if (compression_of(base) == AS_JPEG && !is_picture(&base->shape))
        return FAIL(error, "--compression jpeg is for pictures, and cannot hold %s",
                    shape_type_name(&base->shape));
    if (compression_of(base) == AS_JPEG && base->shape.width > WIDEST_JPEG)
        return FAIL(error, "--compression jpeg holds at most %d pixels in a row", WIDEST_JPEG);
    return STATUS_OK;
}

static Status begin_page(Encoder *base, Error *error) {
    TiffEncoder *encoder = (TiffEncoder *)base;
    TRY(check_compression(base, error));
    if (!encoder->tiff) TRY(open_file(encoder, error));
    base->rows.row_multiple = tiff_rows_in_strip(base);
    base->rows.encode = tiff_encode_strips;
    base->rows.write = write_rows;
    base->rows.end = end_page;
    encoder_note_rescaling(base);
    set_layout(encoder->tiff, base);
    set_compression(encoder->tiff, base);
    return set_metadata(encoder, error);
}

static Status send_spool(Encoder *base, Error *error) {
    int spool = ((TiffEncoder *)base)->spool;
    uint8_t piece[64 << 10];
    for (ssize_t at = 0, count = 1; spool > 0 && count > 0; at += count) {
        count = pread(spool, piece, sizeof piece, at);
        if (count < 0) return FAIL(error, "%s", strerror(errno));
        TRY(output_write(base->output, piece, (size_t)count, error));
    }
    return STATUS_OK;
}

static Status finish(Encoder *base, Error *error) {
    TiffEncoder *encoder = (TiffEncoder *)base;
    if (encoder->pages_described > 0 && encoder->pages_described != base->images_begun) {
        encoder_warn(
            base, "the input's ImageJ or OME description is dropped, because the number of pages has changed");
        TRY(checked(encoder, tiff_tags_withdraw_description(encoder->tiff), error));
    }
    return send_spool(base, error);
}

static void close_encoder(Encoder *base) {
    TiffEncoder *encoder = (TiffEncoder *)base;
    if (encoder->tiff) libtiff.TIFFCleanup(encoder->tiff);
    if (encoder->spool > 0) close(encoder->spool);
}

static Shape fit_one_bit(Shape picture) {
    return is_black_and_white(&picture) ? picture : fit_full_range(picture);
}

static FitShape choose_fit(const FormatOptions *given) {
    TiffParams params = defaults;
    Error ignored; /* encoder_open() reports it */
    format_options_parse(given, options, &params, &ignored);
    if (params.compression == AS_JPEG) return fit_eight_bits;
    if (is_fax((Compression)params.compression)) return fit_black_and_white;
    return params.unscaled ? NULL : params.one_bit ? fit_one_bit : fit_full_range;
}

#define TIFF_WRITER                                                                                            \
    .state_size = sizeof(TiffEncoder), .holds_many = true, .holds_wide = true,                                 \
    .holds_metadata = KEEP_ALL & ~KEEP_TEXT, .holds_data_channel = true, .fit = fit_full_range,                \
    .choose_fit = choose_fit, .options = options, .params_size = sizeof defaults, .defaults = &defaults,       \
    .begin_image = begin_page, .finish = finish, .close = close_encoder

const WriteFormat tiff_writer = {.name = "tiff", .alias = "tif", TIFF_WRITER};
const WriteFormat bigtiff_writer = {.name = "bigtiff", .alias = "btf", TIFF_WRITER};
