#include "formats/core/encoder.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

FitShape format_fit(const WriteFormat *format, const FormatOptions *options) {
    return format->choose_fit ? format->choose_fit(options) : format->fit;
}

void encoder_warn(Encoder *encoder, const char *format, ...) {
    if (encoder->warning[0]) return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(encoder->warning, sizeof encoder->warning, format, arguments);
    va_end(arguments);
}

Status encoder_failed(const Encoder *encoder, Error *error) {
    error_blame(error, encoder->output->name);
    return STATUS_FAILED;
}

static Status append(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    return output_write(((Encoder *)writer)->output, data, size, error);
}

/* Counts one more image, or refuses one that the format cannot hold. */
static Status admit(Encoder *encoder, const Shape *shape, Error *error) {
    const WriteFormat *format = encoder->format;
    if (encoder->images_begun++ > 0 && !format->holds_many)
        return FAIL(error, "it has several images and %s holds one", format->name);
    if (format->max_side && max64(shape->width, shape->height) > format->max_side)
        return FAIL(error,
                    "%" PRId64 "x%" PRId64 " exceeds the limit for %s, %" PRId64
                    " a side; write PNG, TIFF or Netpbm",
                    shape->width, shape->height, format->name, format->max_side);
    bool is_wide_image = !shape->is_list && shape->type != SAMPLE_I64;
    if (is_picture(shape) || format->holds_arrays || (is_wide_image && format->holds_wide)) return STATUS_OK;
    return FAIL(error, "%s cannot hold an array of %s; give --format %snpy or txt%s", format->name,
                shape_type_name(shape), is_wide_image ? "tiff, " : "",
                shape->is_list ? "" : ", or make it a picture with 'cast uint8 --range LO,HI'");
}

static Status begin(RowWriter *writer, const Shape *shape, Error *error) {
    Encoder *encoder = (Encoder *)writer;
    TRY(admit(encoder, shape, error));
    encoder->shape = *shape;
    *writer = (RowWriter){.begin = begin, .write = append};
    return encoder->format->begin_image(encoder, error) == STATUS_OK ? STATUS_OK
                                                                     : encoder_failed(encoder, error);
}

Status encoder_open(const WriteFormat *format, Output *output, const FormatOptions *options, Encoder **encoder,
                    Error *error) {
    *encoder = calloc(1, format->state_size);
    if (!*encoder) return FAIL_MEMORY(error);
    **encoder = (Encoder){.rows = {.begin = begin}, .format = format, .output = output, .threads = 1};
    void *params = (*encoder)->params = calloc(1, format->params_size + 1);
    if (!params) return FAIL_MEMORY(error);
    if (format->defaults) memcpy(params, format->defaults, format->params_size);
    TRY(format_options_parse(options, metadata_options, &(*encoder)->choice, error));
    return format_options_parse(options, format->options, params, error);
}

/* `--keep all` asks for whatever the format holds, but what is asked for by name should not vanish unnoticed.
 */
static void warn_of_lost_metadata(Encoder *encoder, const Metadata *before) {
    const MetadataChoice *choice = &encoder->choice;
    const Metadata *kept = &encoder->metadata;
    const char *name = encoder->format->name;
    unsigned held = encoder->format->holds_metadata,
             unheld = choice->keep == KEEP_ALL ? 0 : choice->keep & ~held;
    if (choice->dpi > 0 && !(held & KEEP_DPI))
        encoder_warn(encoder, "--dpi has no effect on %s; JPEG, PNG, TIFF and BMP record a resolution", name);
    if (kept->exif.size + kept->xmp.size > 0 && unheld & KEEP_BLOCKS)
        encoder_warn(encoder, "the input's EXIF or XMP data is dropped: %s holds none", name);
    if (kept->iptc.size > 0 && unheld & KEEP_IPTC)
        encoder_warn(encoder, "the input's IPTC data is dropped: only JPEG, PNG and TIFF hold it");
    if (kept->texts.size > 0 && unheld & KEEP_TEXT)
        encoder_warn(encoder, "the input's text is dropped: only JPEG and PNG hold any");
    if (before->tags.size > 0 && held & KEEP_TAGS && !choice->keep && !choice->strip)
        encoder_warn(encoder,
                     "the input's ImageJ, OME or GeoTIFF tags are dropped; --keep icc,dpi,tags keeps them");
    if (kept->tags.size > 0 && unheld & KEEP_TAGS)
        encoder_warn(encoder, "the input's ImageJ, OME or GeoTIFF tags are dropped: only TIFF holds them");
}

Status encoder_describe(Encoder *encoder, const Shape *shape, const Metadata *metadata, Error *error) {
    TRY(metadata_copy(&encoder->metadata, metadata, error));
    const char *warning = NULL;
    TRY(keep_result_metadata(&encoder->metadata, shape, &encoder->choice, &warning, error));
    if (warning) encoder_warn(encoder, "%s", warning);
    if (has_data_channel(shape) && !encoder->format->holds_data_channel && !encoder->format->holds_arrays)
        encoder_warn(
            encoder,
            "the last channel is data, and %s can only call it alpha; TIFF, PAM and npy keep it as it is",
            encoder->format->name);
    warn_of_lost_metadata(encoder, metadata);
    return STATUS_OK;
}

Status encoder_finish(Encoder *encoder, Error *error) {
    return encoder->format->finish ? encoder->format->finish(encoder, error) : STATUS_OK;
}

void encoder_close(Encoder *encoder) {
    if (!encoder) return;
    if (encoder->format->close) encoder->format->close(encoder);
    metadata_free(&encoder->metadata);
    free(encoder->params);
    free(encoder);
}

Shape fit_full_range(Shape picture) {
    picture.maxval = picture.type == SAMPLE_U16 ? 65535 : 255;
    return picture;
}

Shape fit_eight_bits(Shape picture) {
    picture.type = SAMPLE_U8;
    picture.maxval = UINT8_MAX;
    return picture;
}

Shape fit_black_and_white(Shape picture) {
    return picture_shape(picture.width, picture.height, 1, 1);
}

/* Nobody is surprised that a bitmap's white becomes 255. */
void encoder_note_rescaling(Encoder *encoder) {
    uint32_t old = encoder->metadata.maxval_before_fit, new = encoder->shape.maxval;
    if (old > 1 && old < new)
        encoder_warn(encoder, "samples of 0 to %u were stretched to 0 to %u; --unscaled keeps their values",
                     old, new);
}
