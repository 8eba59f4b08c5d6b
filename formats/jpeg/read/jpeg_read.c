#include "formats/jpeg/jpeg.h"
#include "formats/jpeg/jpeg_metadata.h"
#include "formats/jpeg/read/jpeg_extras.h"
#include "formats/jpeg/read/jpeg_inks.h"
#include "formats/jpeg/read/jpeg_offer.h"
#include "formats/jpeg/read/jpeg_scans.h"
#include "formats/jpeg/strips/strips.h"

/* Our own decoder holds the whole file, and a thread must have enough of it to pay for its start. */
enum { LEAST_BYTES_FOR_STRIPS = 64 << 10, MOST_BYTES_FOR_STRIPS = 64 << 20, WAVE_BYTES_A_THREAD = 4 << 20 };

typedef struct {
    Decoder base;
    struct jpeg_decompress_struct jpeg;
    JSAMPROW ink_row; /* for CMYK */
    InkProfile *ink_profile;
    bool may_rewind, has_kept_coefficients;
    JpegCoefficients coefficients;
    JpegOffer offer;
    JpegStrips *strips; /* NULL while libjpeg reads the file */
    JpegSource source;
} JpegDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "\xff\xd8", 2);
}

static void set_scale(struct jpeg_decompress_struct *jpeg, int eighths) {
    jpeg->scale_num = (unsigned)eighths;
    jpeg->scale_denom = 8;
    jpeg_calc_output_dimensions(jpeg);
}

/* libjpeg smooths a picture that lacks detail by its own record of the scans, so those are read each time. */
static bool reuses_coefficients(const JpegDecoder *decoder) {
    return decoder->has_kept_coefficients && decoder->coefficients.is_complete;
}

static void start_rows(JpegDecoder *decoder) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    decoder->source.uses_up_input = !decoder->may_rewind;
    if (reuses_coefficients(decoder))
        jpeg_start_from_coefficients(&decoder->coefficients, jpeg);
    else if (jpeg_has_multiple_scans(jpeg))
        jpeg_start_from_scans(&decoder->coefficients, &decoder->source, jpeg);
    else
        jpeg_start_decompress(jpeg);
    if (jpeg->out_color_space != JCS_CMYK) return;
    decoder->ink_row = *jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    JpegErrors *errors = &decoder->source.errors;
    JPEG_TRY(errors, ink_profile_open(&decoder->base, &decoder->ink_profile, errors->error));
}

static void decode_rows(JpegDecoder *decoder, RowRange rows, uint8_t *pixels) {
    if (rows.first == 0) start_rows(decoder);
    for (int64_t y = rows.first; y < rows.end; y++, pixels += row_bytes(&decoder->base.rows.shape)) {
        if (decoder->ink_row)
            jpeg_read_ink_row(&decoder->jpeg, decoder->ink_row, decoder->ink_profile, pixels);
        else
            jpeg_read_scanlines(&decoder->jpeg, &pixels, 1);
    }
}

static Status decode_rows_or_fail(JpegDecoder *decoder, RowRange rows, uint8_t *pixels, Error *error) {
    JPEG_CATCH(&decoder->source.errors, error);
    decode_rows(decoder, rows, pixels);
    return STATUS_OK;
}

static Status shrink(Decoder *base, int eighths, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    JPEG_CATCH(&decoder->source.errors, error);
    set_scale(&decoder->jpeg, eighths);
    base->rows.shape.width = decoder->jpeg.output_width;
    base->rows.shape.height = decoder->jpeg.output_height;
    return STATUS_OK;
}

static Status start_again(JpegDecoder *decoder, int eighths, Error *error) {
    JPEG_CATCH(&decoder->source.errors, error);
    jpeg_source_read_header(&decoder->source, &decoder->jpeg);
    return shrink(&decoder->base, eighths, error);
}

/* This reads at full size, because at an eighth libjpeg drops all but the first coefficient of a block. */
static Status keep_coefficients(JpegDecoder *decoder, Error *error) {
    JPEG_CATCH(&decoder->source.errors, error);
    set_scale(&decoder->jpeg, 8);
    jpeg_start_from_scans(&decoder->coefficients, &decoder->source, &decoder->jpeg);
    decoder->has_kept_coefficients = true;
    return jpeg_source_finish(&decoder->source, &decoder->jpeg, error);
}

static Status read_with_library(JpegDecoder *decoder, RowRange rows, uint8_t *pixels, Error *error) {
    if (decoder->may_rewind && !decoder->has_kept_coefficients) {
        int eighths = (int)decoder->jpeg.scale_num;
        TRY(keep_coefficients(decoder, error));
        TRY(start_again(decoder, eighths, error));
    }
    TRY(decode_rows_or_fail(decoder, rows, pixels, error));
    if (rows.end < decoder->base.rows.shape.height || decoder->has_kept_coefficients) return STATUS_OK;
    return jpeg_source_finish(&decoder->source, &decoder->jpeg, error);
}

static bool make_offer(JpegDecoder *decoder) {
    return jpeg_offer(&decoder->offer, decoder->base.input, decoder->source.header_size,
                      (int)decoder->jpeg.scale_num);
}

static bool suits_strips(const Input *input) {
    return input->seekable && input->size >= LEAST_BYTES_FOR_STRIPS && input->size <= MOST_BYTES_FOR_STRIPS;
}

/* Returns NULL for a file that is libjpeg's. So is one that a single thread reads at several scales, since
 * keeping the coefficients then saves more. */
static JpegStrips *open_strips(JpegDecoder *decoder) {
    const Input *input = decoder->base.input;
    int threads = (int)clamp64(input->size / LEAST_BYTES_FOR_STRIPS, 1, max64(decoder->base.rows.threads, 1));
    if (!suits_strips(input) || decoder->has_kept_coefficients || (decoder->may_rewind && threads == 1))
        return NULL;
    if (!make_offer(decoder)) return NULL;
    return jpeg_strips_open(&decoder->offer.params, &decoder->offer.bytes, threads, WAVE_BYTES_A_THREAD);
}

static void close_strips(JpegDecoder *decoder) {
    jpeg_strips_close(decoder->strips);
    decoder->strips = NULL;
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)reader;
    if (rows.first == 0) decoder->strips = open_strips(decoder);
    if (!decoder->strips) return read_with_library(decoder, rows, pixels, error);
    if (jpeg_strips_read(decoder->strips, rows, pixels)) return STATUS_OK;
    /* libjpeg judges all damage, and must first catch up. */
    close_strips(decoder);
    for (int64_t y = 0; y < rows.first; y++)
        TRY(read_with_library(decoder, (RowRange){y, y + 1}, pixels, error));
    return read_with_library(decoder, rows, pixels, error);
}

static Status allow_rewind(Decoder *base, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    decoder->may_rewind = true;
    base->held_bytes = jpeg_coefficient_bytes(&decoder->jpeg);
    return STATUS_OK;
}

static Status rewind_image(Decoder *base, Error *error) {
    close_strips((JpegDecoder *)base);
    return start_again((JpegDecoder *)base, 8, error);
}

static bool offer_to_device(Decoder *base, DeviceDecoding *decoding) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    *decoding = (DeviceDecoding){&decoder->offer.bytes, {&jpeg_decode_op, &decoder->offer.params}};
    return make_offer(decoder);
}

static Status read_header(JpegDecoder *decoder, Error *error) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    jpeg_source_open(&decoder->source, &decoder->base);
    JPEG_CATCH(&decoder->source.errors, error);
    jpeg_source_read_header(&decoder->source, jpeg);
    jpeg_read_metadata(jpeg, &decoder->base.metadata);
    const Input *input = decoder->base.input;
    decoder->base.hides_images = jpeg_has_extra_pictures(jpeg, input->seekable ? input->size : INT64_MAX);
    if (suits_strips(input)) decoder->base.held_bytes = input->size;
    if (jpeg_has_multiple_scans(jpeg)) decoder->base.held_bytes = jpeg_coefficient_bytes(jpeg);
    /* libjpeg-turbo 3 opens lossless files, and does not scale them. */
    set_scale(jpeg, 1);
    decoder->base.can_shrink =
        jpeg->output_width < jpeg->image_width || jpeg->output_height < jpeg->image_height;
    set_scale(jpeg, 8);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    TRY(read_header(decoder, error));
    if (jpeg->data_precision != 8)
        return FAIL(error, "%d-bit JPEG is not read, only 8-bit", jpeg->data_precision);
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL(error, "a JPEG of %d components is neither gray, colour nor CMYK", jpeg->num_components);
    base->rows.read = read_rows;
    base->stored =
        (StoredForm){.is_cmyk = jpeg->out_color_space == JCS_CMYK, .is_interlaced = jpeg->progressive_mode};
    return decoder_set_compressed_shape(
        base, picture_shape(jpeg->output_width, jpeg->output_height, jpeg->num_components == 1 ? 1 : 3, 255),
        error);
}

static void close_decoder(Decoder *base) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    close_strips(decoder);
    ink_profile_close(&decoder->ink_profile);
    jpeg_destroy_decompress(&decoder->jpeg);
    jpeg_coefficients_free(&decoder->coefficients);
}

const ReadFormat jpeg_reader = {
    .name = "jpeg",
    .state_size = sizeof(JpegDecoder),
    .recognise = recognise,
    .open_image = open_image,
    .shrink = shrink,
    .allow_rewind = allow_rewind,
    .rewind = rewind_image,
    .offer_to_device = offer_to_device,
    .close = close_decoder,
};
