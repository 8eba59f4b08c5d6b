/* libjpeg writes every file's headers. The scan that follows them comes from libjpeg too, from pieces that
 * several threads have compressed, or from the card. All three give the same bytes. */
#include <string.h>

#include "formats/jpeg/jpeg.h"
#include "formats/jpeg/jpeg_metadata.h"
#include "formats/jpeg/write/jpeg_join.h"
#include "ops/codec/jpeg_encode.h"

enum { WRITE_BYTES = 64 << 10 };
/* Of pixels. A piece must outweigh the setting up of libjpeg for it, and a small picture gains too little. */
enum { PIECE_BYTES = 256 << 10, LEAST_BYTES_TO_SHARE = 1 << 20 };

typedef struct JpegEncoder JpegEncoder;

/* Takes the scan that the card has made of `picture`. */
typedef struct {
    RowWriter bytes;
    JpegEncoder *encoder;
    Shape picture;
    JpegEncodeParams params;
} ScanWriter;

struct JpegEncoder {
    Encoder base;
    struct jpeg_compress_struct jpeg;
    JpegErrors errors;
    struct jpeg_destination_mgr destination;
    JpegJoin join;
    ScanWriter scan;
    JOCTET buffer[WRITE_BYTES];
};

static void start_buffer(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = ((JpegEncoder *)jpeg->client_data)->buffer;
    jpeg->dest->free_in_buffer = WRITE_BYTES;
}

static Status flush(JpegEncoder *encoder, Error *error) {
    size_t size = WRITE_BYTES - encoder->destination.free_in_buffer;
    start_buffer(&encoder->jpeg);
    return output_write(encoder->base.output, encoder->buffer, size, error);
}

static void flush_for_library(j_compress_ptr jpeg) {
    JpegEncoder *encoder = jpeg->client_data;
    JPEG_TRY(&encoder->errors, flush(encoder, encoder->errors.error));
}

/* libjpeg does not keep `free_in_buffer` up to date for this call. */
static boolean flush_full_buffer(j_compress_ptr jpeg) {
    jpeg->dest->free_in_buffer = 0;
    flush_for_library(jpeg);
    return TRUE;
}

/* Readies a new libjpeg object for the picture. It writes nothing. */
static Status configure(JpegEncoder *encoder, const Shape *shape, Error *error) {
    struct jpeg_compress_struct *jpeg = &encoder->jpeg;
    jpeg_destroy_compress(jpeg);
    jpeg->err = jpeg_errors_open(&encoder->errors);
    jpeg->client_data = encoder;
    JPEG_CATCH(&encoder->errors, error);
    jpeg_create_compress(jpeg);
    encoder->destination =
        (struct jpeg_destination_mgr){NULL, 0, start_buffer, flush_full_buffer, flush_for_library};
    jpeg->dest = &encoder->destination;
    jpeg_configure(jpeg, encoder->base.params, shape, &encoder->base.metadata);
    return STATUS_OK;
}

static void encode_rows(JpegEncoder *encoder, RowRange rows, const uint8_t *pixels) {
    for (int64_t i = 0; i < row_count(rows); i++) {
        JSAMPROW row = (JSAMPROW)pixels + i * row_bytes(&encoder->base.shape);
        jpeg_write_scanlines(&encoder->jpeg, &row, 1);
    }
    if (rows.end == encoder->base.shape.height) jpeg_finish_compress(&encoder->jpeg);
}

static Status write_rows(RowWriter *writer, RowRange rows, const uint8_t *pixels, size_t size, Error *error) {
    JpegEncoder *encoder = (JpegEncoder *)writer;
    JPEG_CATCH(&encoder->errors, error);
    encode_rows(encoder, rows, pixels);
    return STATUS_OK;
}

static Status write_headers(JpegEncoder *encoder, Error *error) {
    TRY(configure(encoder, &encoder->base.shape, error));
    JPEG_CATCH(&encoder->errors, error);
    jpeg_start_with_metadata(&encoder->jpeg, &encoder->base);
    /* libjpeg holds back the last headers until it is first given rows, and no rows are enough. */
    jpeg_write_scanlines(&encoder->jpeg, NULL, 0);
    return STATUS_OK;
}

/* What fits joins the headers in libjpeg's buffer, so that a small file takes one system call. */
static Status append(JpegEncoder *encoder, const uint8_t *data, size_t size, Error *error) {
    struct jpeg_destination_mgr *destination = &encoder->destination;
    if (size > destination->free_in_buffer) TRY(flush(encoder, error));
    if (size > WRITE_BYTES) return output_write(encoder->base.output, data, size, error);
    memcpy(destination->next_output_byte, data, size);
    destination->next_output_byte += size;
    destination->free_in_buffer -= size;
    return STATUS_OK;
}

static Status end_file(JpegEncoder *encoder, Error *error) {
    static const uint8_t end_marker[] = {0xff, JPEG_EOI};
    TRY(append(encoder, end_marker, sizeof end_marker, error));
    return flush(encoder, error);
}

static Status encode_piece(const RowWriter *writer, RowRange rows, const uint8_t *pixels, Bytes *piece,
                           Error *error) {
    const Encoder *encoder = (const Encoder *)writer;
    Shape band = encoder->shape;
    band.height = row_count(rows);
    return jpeg_compress_piece(encoder->params, &encoder->metadata, &band, pixels, piece, error);
}

static Status write_piece(RowWriter *writer, RowRange rows, const uint8_t *piece, size_t size, Error *error) {
    JpegEncoder *encoder = (JpegEncoder *)writer;
    bool is_last = rows.end == encoder->base.shape.height;
    TRY(jpeg_join(&encoder->join, &encoder->jpeg, piece, size, is_last, error));
    TRY(append(encoder, encoder->join.bytes.data, encoder->join.bytes.size, error));
    return is_last ? end_file(encoder, error) : STATUS_OK;
}

/* The other kinds of file fit their Huffman tables to the whole picture. */
static bool has_standard_codes(const struct jpeg_compress_struct *jpeg) {
    return !jpeg->optimize_coding && !jpeg->scan_info;
}

static Status begin_image(Encoder *base, Error *error) {
    JpegEncoder *encoder = (JpegEncoder *)base;
    TRY(write_headers(encoder, error));
    if (has_standard_codes(&encoder->jpeg) && image_bytes(&base->shape) >= LEAST_BYTES_TO_SHARE) {
        base->rows.row_multiple = round_up(ceil_div(PIECE_BYTES, row_bytes(&base->shape)),
                                           (int64_t)DCTSIZE * encoder->jpeg.max_v_samp_factor);
        base->rows.encode = encode_piece;
        base->rows.write = write_piece;
    } else {
        base->rows.write = write_rows;
        base->rows.compresses = true;
    }
    return STATUS_OK;
}

static Status begin_scan(RowWriter *writer, const Shape *list, Error *error) {
    const ScanWriter *scan = (ScanWriter *)writer;
    RowWriter *rows = &scan->encoder->base.rows;
    return rows->begin(rows, &scan->picture, error);
}

static Status write_scan(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    return append(((ScanWriter *)writer)->encoder, data, size, error);
}

static Status end_scan(RowWriter *writer, Error *error) {
    return end_file(((ScanWriter *)writer)->encoder, error);
}

static void copy_codes(const JHUFF_TBL *table, JpegCodeList *list) {
    memcpy(list->counts, table->bits + 1, sizeof list->counts);
    memcpy(list->symbols, table->huffval, sizeof list->symbols);
}

/* Returns false for settings that the card has no kernel for. */
static bool describe_scan(const struct jpeg_compress_struct *jpeg, JpegEncodeParams *params) {
    *params = (JpegEncodeParams){jpeg->comp_info[0].h_samp_factor, jpeg->comp_info[0].v_samp_factor};
    if (!has_standard_codes(jpeg) || params->across > 2 || params->down > params->across) return false;
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        if (c > 0 && component->h_samp_factor * component->v_samp_factor > 1) return false;
        const UINT16 *steps = jpeg->quant_tbl_ptrs[component->quant_tbl_no]->quantval;
        for (int i = 0; i < DCTSIZE2; i++) {
            if (steps[i] > UINT8_MAX) return false;
            params->steps[c][i] = (uint8_t)steps[i];
        }
    }
    for (int table = 0; table < 2; table++) {
        copy_codes(jpeg->dc_huff_tbl_ptrs[table], &params->dc[table]);
        copy_codes(jpeg->ac_huff_tbl_ptrs[table], &params->ac[table]);
    }
    return true;
}

/* Whatever goes wrong here goes wrong again on libjpeg's way, which reports it. */
static bool offer_to_device(Encoder *base, const Shape *shape, DeviceEncoding *encoding) {
    JpegEncoder *encoder = (JpegEncoder *)base;
    ScanWriter *scan = &encoder->scan;
    *scan = (ScanWriter){{.begin = begin_scan, .write = write_scan, .end = end_scan}, encoder, *shape};
    *encoding = (DeviceEncoding){{&jpeg_encode_op, &scan->params}, &scan->bytes};
    Error unused;
    return is_picture(shape) && max64(shape->width, shape->height) <= JPEG_MAX_DIMENSION &&
           configure(encoder, shape, &unused) == STATUS_OK && describe_scan(&encoder->jpeg, &scan->params);
}

static void close_encoder(Encoder *base) {
    JpegEncoder *encoder = (JpegEncoder *)base;
    jpeg_destroy_compress(&encoder->jpeg);
    bytes_free(&encoder->join.bytes);
}

static Shape fit(Shape picture) {
    return picture_shape(picture.width, picture.height, color_channels(&picture), 255);
}

const WriteFormat jpeg_writer = {
    .name = "jpeg",
    .alias = "jpg",
    .state_size = sizeof(JpegEncoder),
    .holds_metadata = KEEP_BLOCKS | KEEP_DPI | KEEP_IPTC | KEEP_TEXT,
    .max_side = JPEG_MAX_DIMENSION,
    .fit = fit,
    .options = jpeg_options,
    .params_size = sizeof(JpegParams),
    .defaults = &jpeg_defaults,
    .offer_to_device = offer_to_device,
    .begin_image = begin_image,
    .close = close_encoder,
};
