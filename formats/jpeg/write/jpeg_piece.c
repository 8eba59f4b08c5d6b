#include "formats/jpeg/write/jpeg_piece.h"

/* It holds all of a file's headers. */
enum { BUFFER_BYTES = 16 << 10 };

typedef struct {
    struct jpeg_compress_struct jpeg;
    JpegErrors errors;
    struct jpeg_destination_mgr destination;
    Bytes *bits;
    bool follows_ff; /* so the next byte is stuffing, or the rest of the end marker */
    JOCTET buffer[BUFFER_BYTES];
} Compressor;

static void start_buffer(j_compress_ptr jpeg) {
    jpeg->dest->next_output_byte = ((Compressor *)jpeg)->buffer;
    jpeg->dest->free_in_buffer = BUFFER_BYTES;
}

static void unstuff(Compressor *compressor, const uint8_t *end) {
    const uint8_t *next = compressor->buffer;
    while (next < end) {
        next += compressor->follows_ff;
        const uint8_t *ff = memchr(next, 0xff, (size_t)(end - next)), *stop = ff ? ff + 1 : end;
        bytes_append(compressor->bits, next, (size_t)(stop - next));
        compressor->follows_ff = ff != NULL;
        next = stop;
    }
}

static boolean take_full_buffer(j_compress_ptr jpeg) {
    unstuff((Compressor *)jpeg, ((Compressor *)jpeg)->buffer + BUFFER_BYTES);
    start_buffer(jpeg);
    return TRUE;
}

static void take_rest(j_compress_ptr jpeg) {
    unstuff((Compressor *)jpeg, jpeg->dest->next_output_byte);
}

/* Fills `bits` with the scan of the band's bottom right corner and a zeroed label. Returns the scan's bits,
 * with the 1s that fill up its last byte. */
static int64_t compress_corner(Compressor *compressor, const Shape *band, const uint8_t *pixels, int64_t left,
                               int64_t top, Bytes *bits) {
    struct jpeg_compress_struct *jpeg = &compressor->jpeg;
    compressor->bits = bits;
    jpeg->image_width = (JDIMENSION)(band->width - left);
    jpeg->image_height = (JDIMENSION)(band->height - top);
    jpeg_start_compress(jpeg, FALSE);
    jpeg_write_scanlines(jpeg, NULL, 0); /* brings out the last headers */
    start_buffer(jpeg);                  /* and drops them all */
    for (int64_t y = top; y < band->height; y++) {
        JSAMPROW row = (JSAMPROW)pixels + y * row_bytes(band) + left * band->channels;
        jpeg_write_scanlines(jpeg, &row, 1);
    }
    jpeg_finish_compress(jpeg);
    int64_t size = (int64_t)bits->size - 1; /* the last byte began the end marker */
    bytes_append(bits, &(JpegPieceLabel){0}, sizeof(JpegPieceLabel));
    JPEG_TRY(&compressor->errors, bytes_status(bits, compressor->errors.error));
    return 8 * size;
}

/* Codes count upwards, and gain a 0 when they grow longer. */
static int read_symbol(const JHUFF_TBL *table, const uint8_t *bits, int64_t *at) {
    uint32_t first_code = 0, place = 0;
    for (int length = 1;; length++) {
        uint32_t index = jpeg_bits_at(bits, *at, length) - first_code;
        if (index < table->bits[length]) {
            *at += length;
            return table->huffval[place + index];
        }
        place += table->bits[length];
        first_code = 2 * (first_code + table->bits[length]);
    }
}

static int read_dc_difference(const JHUFF_TBL *table, const uint8_t *bits, int64_t *at) {
    int size = read_symbol(table, bits, at);
    if (size == 0) return 0;
    int number = (int)jpeg_bits_at(bits, *at, size);
    *at += size;
    return number >> (size - 1) ? number : number + 1 - (1 << size);
}

static void skip_ac(const JHUFF_TBL *table, const uint8_t *bits, int64_t *at) {
    enum { END_OF_BLOCK = 0 };
    for (int place = 1; place < DCTSIZE2; place++) {
        int symbol = read_symbol(table, bits, at);
        if (symbol == END_OF_BLOCK) return;
        place += symbol / 16;
        *at += symbol % 16;
    }
}

/* Returns the label that the scan's first unit would have as a piece of its own. */
static JpegPieceLabel read_unit(const struct jpeg_compress_struct *jpeg, const uint8_t *bits) {
    JpegPieceLabel label = {0};
    int64_t *at = &label.bit_count;
    for (int c = 0; c < jpeg->num_components; c++) {
        const jpeg_component_info *component = &jpeg->comp_info[c];
        JpegPieceChannel *channel = &label.channels[c];
        channel->dc_start = *at;
        for (int block = 0; block < component->h_samp_factor * component->v_samp_factor; block++) {
            channel->last_dc += read_dc_difference(jpeg->dc_huff_tbl_ptrs[component->dc_tbl_no], bits, at);
            if (block == 0) {
                channel->first_dc = channel->last_dc;
                channel->dc_end = *at;
            }
            skip_ac(jpeg->ac_huff_tbl_ptrs[component->ac_tbl_no], bits, at);
        }
    }
    return label;
}

static int64_t ones_before(const uint8_t *bits, int64_t end) {
    int64_t count = 0;
    while (jpeg_bits_at(bits, end - count - 1, 1))
        count++;
    return count;
}

/* To read the whole piece back would cost as much as making it, so its last unit is compressed again, alone.
 * That gives the last DCs. It also tells how many of the piece's final 1s are data, since no code is all 1s. */
static void make_piece(Compressor *compressor, const Shape *band, const uint8_t *pixels, Bytes *piece,
                       Bytes *unit) {
    const struct jpeg_compress_struct *jpeg = &compressor->jpeg;
    int64_t padded_bits = compress_corner(compressor, band, pixels, 0, 0, piece);
    int64_t unit_width = (int64_t)DCTSIZE * jpeg->max_h_samp_factor,
            unit_height = (int64_t)DCTSIZE * jpeg->max_v_samp_factor;
    compress_corner(compressor, band, pixels, round_up(band->width, unit_width) - unit_width,
                    round_up(band->height, unit_height) - unit_height, unit);

    JpegPieceLabel label = read_unit(jpeg, piece->data), last = read_unit(jpeg, unit->data);
    label.bit_count =
        padded_bits - ones_before(piece->data, padded_bits) + ones_before(unit->data, last.bit_count);
    for (int c = 0; c < jpeg->num_components; c++)
        label.channels[c].last_dc = last.channels[c].last_dc;
    memcpy(piece->data + piece->size - sizeof label, &label, sizeof label);
}

static Status set_up(Compressor *compressor, const JpegParams *params, const Metadata *metadata,
                     const Shape *band, Error *error) {
    struct jpeg_compress_struct *jpeg = &compressor->jpeg;
    jpeg->err = jpeg_errors_open(&compressor->errors);
    JPEG_CATCH(&compressor->errors, error);
    jpeg_create_compress(jpeg);
    compressor->destination = (struct jpeg_destination_mgr){NULL, 0, start_buffer, take_full_buffer, take_rest};
    jpeg->dest = &compressor->destination;
    jpeg_configure(jpeg, params, band, metadata);
    return STATUS_OK;
}

static Status make_piece_or_fail(Compressor *compressor, const Shape *band, const uint8_t *pixels, Bytes *piece,
                                 Bytes *unit, Error *error) {
    JPEG_CATCH(&compressor->errors, error);
    make_piece(compressor, band, pixels, piece, unit);
    return STATUS_OK;
}

Status jpeg_compress_piece(const JpegParams *params, const Metadata *metadata, const Shape *band,
                           const uint8_t *pixels, Bytes *piece, Error *error) {
    Compressor compressor = {0};
    Bytes unit = {0};
    Status status = set_up(&compressor, params, metadata, band, error);
    if (status == STATUS_OK) status = make_piece_or_fail(&compressor, band, pixels, piece, &unit, error);
    jpeg_destroy_compress(&compressor.jpeg);
    bytes_free(&unit);
    return status;
}
