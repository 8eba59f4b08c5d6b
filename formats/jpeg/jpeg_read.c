#include <stdlib.h>
#include <string.h>

#include "formats/core/exif.h"
#include "formats/core/ink.h"
#include "formats/jpeg/jpeg.h"
#include "formats/jpeg/jpeg_errors.h"
#include "formats/jpeg/jpeg_scan.h"

/* libjpeg-turbo leaves its fast path for the last few kilobytes of each buffer. */
enum { READ_BYTES = 256 << 10, MAX_SCANS = 500, EXIF_MARKER = JPEG_APP0 + 1, ICC_MARKER = JPEG_APP0 + 2 };

typedef struct {
    Decoder base;
    struct jpeg_decompress_struct jpeg;
    JpegErrors errors;
    struct jpeg_source_mgr source;
    struct jpeg_progress_mgr progress;
    JOCTET *icc;
    JSAMPROW ink_row; /* for CMYK */
    JOCTET buffer[READ_BYTES];
} JpegDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "\xff\xd8", 2);
}

static void do_nothing(j_decompress_ptr jpeg) {}

static boolean refill(j_decompress_ptr jpeg) {
    JpegDecoder *decoder = jpeg->client_data;
    decoder->source.next_input_byte = decoder->buffer;
    decoder->source.bytes_in_buffer = input_read(decoder->base.input, decoder->buffer, READ_BYTES);
    if (decoder->source.bytes_in_buffer > 0) return TRUE;
    input_truncated(decoder->base.input, "the JPEG data", decoder->errors.error);
    longjmp(decoder->errors.escape, 1);
}

static void skip(j_decompress_ptr jpeg, long count) {
    JpegDecoder *decoder = jpeg->client_data;
    int64_t buffered = clamp64(count, 0, (int64_t)decoder->source.bytes_in_buffer);
    decoder->source.next_input_byte += buffered;
    decoder->source.bytes_in_buffer -= (size_t)buffered;
    input_skip(decoder->base.input, count - buffered);
}

/* Each scan costs a sweep of the image, and a few bytes can declare one. */
static void limit_scans(j_common_ptr jpeg) {
    JpegDecoder *decoder = jpeg->client_data;
    if (decoder->jpeg.input_scan_number <= MAX_SCANS) return;
    error_set(decoder->errors.error, "the JPEG exceeds the limit of %d progressive scans", MAX_SCANS);
    longjmp(decoder->errors.escape, 1);
}

static void read_ink_row(JpegDecoder *decoder, uint8_t *out) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (!decoder->ink_row)
        decoder->ink_row = *jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, 4 * jpeg->output_width, 1);
    jpeg_read_scanlines(jpeg, &decoder->ink_row, 1);
    uint32_t to_light = jpeg->saw_Adobe_marker ? 0 : 255; /* Adobe stores inks inverted */
    const uint8_t *inks = decoder->ink_row;
    for (JDIMENSION x = 0; x < jpeg->output_width; x++, inks += 4)
        for (int c = 0; c < 3; c++)
            *out++ = (uint8_t)through_inks(inks[c] ^ to_light, inks[3] ^ to_light, 255);
}

static void decode_rows(JpegDecoder *decoder, RowRange rows, uint8_t *pixels) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    if (rows.first == 0) jpeg_start_decompress(jpeg);
    for (int64_t y = rows.first; y < rows.end; y++, pixels += row_bytes(&decoder->base.rows.shape)) {
        if (jpeg->out_color_space == JCS_CMYK)
            read_ink_row(decoder, pixels);
        else
            jpeg_read_scanlines(jpeg, &pixels, 1);
    }
    if (rows.end == jpeg->output_height) jpeg_finish_decompress(jpeg);
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)reader;
    JPEG_CATCH(&decoder->errors, error);
    decode_rows(decoder, rows, pixels);
    return STATUS_OK;
}

static void read_metadata(JpegDecoder *decoder) {
    static const char exif_label[] = "Exif\0";
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    Metadata *metadata = &decoder->base.metadata;
    double per_inch = jpeg->density_unit == 1 ? 1 : jpeg->density_unit == 2 ? CM_PER_INCH : 0;
    metadata->x_dpi = jpeg->X_density * per_inch;
    metadata->y_dpi = jpeg->Y_density * per_inch;
    for (jpeg_saved_marker_ptr marker = jpeg->marker_list; marker && !metadata->orientation;
         marker = marker->next)
        if (marker->marker == EXIF_MARKER && marker->data_length > sizeof exif_label &&
            memcmp(marker->data, exif_label, sizeof exif_label) == 0)
            exif_read(marker->data + sizeof exif_label, marker->data_length - sizeof exif_label, metadata);
    unsigned icc_size = 0;
    if (jpeg_read_icc_profile(jpeg, &decoder->icc, &icc_size))
        bytes_append(&metadata->icc, decoder->icc, icc_size);
}

static Status read_header(JpegDecoder *decoder, Error *error) {
    struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    jpeg->err = jpeg_errors_open(&decoder->errors);
    jpeg->client_data = decoder;
    JPEG_CATCH(&decoder->errors, error);
    jpeg_create_decompress(jpeg);
    decoder->source =
        (struct jpeg_source_mgr){NULL, 0, do_nothing, refill, skip, jpeg_resync_to_restart, do_nothing};
    decoder->progress.progress_monitor = limit_scans;
    jpeg->src = &decoder->source;
    jpeg->progress = &decoder->progress;
    jpeg_save_markers(jpeg, EXIF_MARKER, 0xffff);
    jpeg_save_markers(jpeg, ICC_MARKER, 0xffff);
    jpeg_read_header(jpeg, TRUE);
    read_metadata(decoder);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    const struct jpeg_decompress_struct *jpeg = &decoder->jpeg;
    TRY(read_header(decoder, error));
    if (jpeg->out_color_space == JCS_UNKNOWN)
        return FAIL(error, "a JPEG of %d components is neither gray, colour nor CMYK", jpeg->num_components);
    base->rows.read = read_rows;
    base->can_shrink = true;
    return decoder_set_compressed_shape(
        base, picture_shape(jpeg->image_width, jpeg->image_height, jpeg->num_components == 1 ? 1 : 3, 255),
        error);
}

static Status shrink(Decoder *base, int eighths, Error *error) {
    struct jpeg_decompress_struct *jpeg = &((JpegDecoder *)base)->jpeg;
    jpeg->scale_num = (unsigned)eighths;
    jpeg->scale_denom = 8;
    base->rows.shape.width = ceil_div((int64_t)jpeg->image_width * eighths, 8);
    base->rows.shape.height = ceil_div((int64_t)jpeg->image_height * eighths, 8);
    return STATUS_OK;
}

/* nvJPEG garbles others without a word: gray of 2x2 in its hardware, and colour of 3x1 without. */
static bool has_usual_sampling(const struct jpeg_decompress_struct *jpeg) {
    /* A digit for each factor of each component, across and then down. */
    static const uint32_t usual[] = {0x11,     0x111111, 0x211111, 0x121111, 0x221111, 0x411111,
                                     0x421111, 0x212121, 0x121212, 0x222121, 0x221212};
    uint32_t factors = 0;
    for (int c = 0; c < jpeg->num_components; c++)
        factors =
            factors << 8 | (uint32_t)(jpeg->comp_info[c].h_samp_factor << 4 | jpeg->comp_info[c].v_samp_factor);
    for (size_t i = 0; i < COUNT_OF(usual); i++)
        if (factors == usual[i]) return true;
    return false;
}

size_t jpeg_size_if_ordinary(const Decoder *decoder, const uint8_t *file, size_t size, Bytes *scratch) {
    const struct jpeg_decompress_struct *jpeg = &((const JpegDecoder *)decoder)->jpeg;
    if (jpeg->jpeg_color_space != JCS_GRAYSCALE && jpeg->jpeg_color_space != JCS_YCbCr) return 0;
    return has_usual_sampling(jpeg) ? jpeg_whole_size(jpeg, file, size, scratch) : 0;
}

static void close_decoder(Decoder *base) {
    JpegDecoder *decoder = (JpegDecoder *)base;
    jpeg_destroy_decompress(&decoder->jpeg);
    free(decoder->icc);
}

const ReadFormat jpeg_reader = {
    .name = "jpeg",
    .state_size = sizeof(JpegDecoder),
    .recognise = recognise,
    .open_image = open_image,
    .shrink = shrink,
    .close = close_decoder,
};
