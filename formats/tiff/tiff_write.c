/* Strips are deflated here, in parallel, and libtiff lays out the file. */
#include "formats/tiff/tiff_library.h"

#if HAVE_TIFF
#include <errno.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "formats/io/deflate.h"
#include "ops/core/simd.h"

#define CLASSIC_TIFF_BYTES INT64_C(4000000000)

typedef struct {
    Encoder base;
    TIFF *tiff;
    int spool; /* libtiff must seek, so for a pipe the file is made in memory; else 0 */
} TiffEncoder;

static Status checked(const TiffEncoder *encoder, bool succeeded, Error *error) {
    if (succeeded) return STATUS_OK;
    if (errno == ENOSPC || errno == EFBIG || errno == EDQUOT || errno == EIO)
        error_set(error, "%s", strerror(errno));
    else
        error_set(error, "cannot write TIFF: %s (past 4 GiB, use --format bigtiff)", libtiff_message());
    return encoder_failed(&encoder->base, error);
}

/* TIFF's horizontal predictor. */
static inline void store_differences(const Shape *shape, const uint8_t *pixels, int64_t rows,
                                     uint8_t *restrict out, bool wide) {
    int64_t count = row_samples(shape), step = shape->channels;
    for (int64_t y = 0; y < rows; y++, pixels += row_bytes(shape), out += row_bytes(shape)) {
        memcpy(out, pixels, (size_t)pixel_bytes(shape));
        for (int64_t i = step; i < count; i++)
            put_sample(out, i, wide, get_sample(pixels, i, wide) - get_sample(pixels, i - step, wide));
    }
}

/* Each strip is its size, then its bytes. */
static Status encode_strip(const Shape *shape, const uint8_t *pixels, int64_t rows, Bytes *scratch,
                           Bytes *encoded, Error *error) {
    scratch->size = 0;
    size_t start = encoded->size, size = 0;
    if (!bytes_extend(scratch, (size_t)(rows * row_bytes(shape))) || !bytes_extend(encoded, sizeof size))
        return FAIL_MEMORY(error);
    WITH_CONSTANT(shape->type == SAMPLE_U16, store_differences, shape, pixels, rows, scratch->data);
    TRY(deflate_zlib(scratch->data, scratch->size, DEFLATE_FAST, encoded, error));
    size = encoded->size - start - sizeof size;
    memcpy(encoded->data + start, &size, sizeof size);
    return STATUS_OK;
}

static Status encode_rows(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *encoded,
                          Error *error) {
    const Shape *shape = &((const Encoder *)writer)->shape;
    Bytes scratch = {0};
    Status status = STATUS_OK;
    for (int64_t y = 0; y < row_count(rows) && status == STATUS_OK; y += writer->row_multiple)
        status = encode_strip(shape, pixels + y * row_bytes(shape),
                              min64(writer->row_multiple, row_count(rows) - y), &scratch, encoded, error);
    bytes_free(&scratch);
    return status;
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    const TiffEncoder *encoder = (TiffEncoder *)writer;
    uint32_t strip = (uint32_t)(rows.first / writer->row_multiple);
    for (size_t at = 0, length = 0; at < size; at += sizeof length + length) {
        memcpy(&length, data + at, sizeof length);
        TRY(checked(encoder,
                    libtiff.WriteRawStrip(encoder->tiff, strip++, (void *)(data + at + sizeof length),
                                          (tmsize_t)length) >= 0,
                    error));
    }
    return STATUS_OK;
}

static Status end_page(RowWriter *writer, Error *error) {
    const TiffEncoder *encoder = (TiffEncoder *)writer;
    return checked(encoder, libtiff.WriteDirectory(encoder->tiff), error);
}

static Status open_file(TiffEncoder *encoder, Error *error) {
    const Output *output = encoder->base.output;
    TRY(libtiff_load(error));
    if (!output->seekable) encoder->spool = memfd_create("tiff", MFD_CLOEXEC);
    if (encoder->spool < 0) return FAIL(error, "%s", strerror(errno));
    bool big =
        encoder->base.format == &bigtiff_writer || image_bytes(&encoder->base.shape) > CLASSIC_TIFF_BYTES;
    encoder->tiff = libtiff.FdOpen(output->seekable ? output->fd : encoder->spool, "output", big ? "w8" : "w");
    return checked(encoder, encoder->tiff != NULL, error);
}

static void set_fields(TIFF *tiff, const Shape *shape, const Metadata *metadata, int64_t strip_rows) {
    libtiff.SetField(tiff, TIFFTAG_IMAGEWIDTH, (uint32_t)shape->width);
    libtiff.SetField(tiff, TIFFTAG_IMAGELENGTH, (uint32_t)shape->height);
    libtiff.SetField(tiff, TIFFTAG_BITSPERSAMPLE, 8 * sample_bytes(shape->type));
    libtiff.SetField(tiff, TIFFTAG_SAMPLESPERPIXEL, shape->channels);
    libtiff.SetField(tiff, TIFFTAG_PHOTOMETRIC,
                     color_channels(shape) == 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
    libtiff.SetField(tiff, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG);
    libtiff.SetField(tiff, TIFFTAG_ROWSPERSTRIP, (uint32_t)min64(strip_rows, shape->height));
    libtiff.SetField(tiff, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE);
    libtiff.SetField(tiff, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
    if (has_alpha(shape)) libtiff.SetField(tiff, TIFFTAG_EXTRASAMPLES, 1, &(uint16_t){EXTRASAMPLE_UNASSALPHA});
    if (metadata->icc.size > 0)
        libtiff.SetField(tiff, TIFFTAG_ICCPROFILE, (uint32_t)metadata->icc.size, metadata->icc.data);
    if (metadata->x_dpi > 0) {
        libtiff.SetField(tiff, TIFFTAG_RESOLUTIONUNIT, RESUNIT_INCH);
        libtiff.SetField(tiff, TIFFTAG_XRESOLUTION, metadata->x_dpi);
        libtiff.SetField(tiff, TIFFTAG_YRESOLUTION, metadata->y_dpi);
    }
}

static Status begin_page(Encoder *base, Error *error) {
    TiffEncoder *encoder = (TiffEncoder *)base;
    if (!encoder->tiff) TRY(open_file(encoder, error));
    base->rows.row_multiple = ceil_div(DEFLATE_PIECE_BYTES, row_bytes(&base->shape));
    base->rows.encode = encode_rows;
    base->rows.write = write_rows;
    base->rows.end = end_page;
    set_fields(encoder->tiff, &base->shape, &base->metadata, base->rows.row_multiple);
    return STATUS_OK;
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

static void close_encoder(Encoder *base) {
    TiffEncoder *encoder = (TiffEncoder *)base;
    if (encoder->tiff) libtiff.Cleanup(encoder->tiff);
    if (encoder->spool > 0) close(encoder->spool);
}

#define TIFF_WRITER                                                                                            \
    .state_size = sizeof(TiffEncoder), .holds_many = true, .fit = fit_full_range, .begin_image = begin_page,   \
    .finish = send_spool, .close = close_encoder

const WriteFormat tiff_writer = {.name = "tiff", .alias = "tif", TIFF_WRITER};
const WriteFormat bigtiff_writer = {.name = "bigtiff", .alias = "btf", TIFF_WRITER};
#endif
