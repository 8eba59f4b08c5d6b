/* In its buffered mode, libjpeg draws from arrays of coefficients that it gets from its memory manager. Ours
 * hold a single row of MCUs, and decode the next whenever libjpeg comes for it. */
#include "formats/jpeg/strips/strip.h"

#include <string.h>

enum { START_OF_IMAGE = 0xd8, START_OF_FRAME = 0xc0, START_OF_SCAN = 0xda };

static jvirt_barray_ptr request_array(j_common_ptr jpeg, int pool, boolean zeroed, JDIMENSION width,
                                      JDIMENSION height, JDIMENSION rows_at_once) {
    JpegStrip *strip = (JpegStrip *)jpeg;
    JBLOCKARRAY blocks = jpeg->mem->alloc_barray(jpeg, pool, width, rows_at_once);
    strip->blocks[strip->components_seen++] = blocks;
    return (jvirt_barray_ptr)blocks;
}

static JBLOCKARRAY access_array(j_common_ptr jpeg, jvirt_barray_ptr array, JDIMENSION first_row,
                                JDIMENSION count, boolean writable) {
    JpegStrip *strip = (JpegStrip *)jpeg;
    JBLOCKARRAY blocks = (JBLOCKARRAY)array;
    if (blocks == strip->blocks[0] && !jpeg_read_mcu_row(strip->stream, &strip->cursor, strip->blocks))
        longjmp(strip->errors.escape, 1);
    return blocks;
}

static uint8_t *put_pair(uint8_t *to, int high, int low) {
    to[0] = (uint8_t)high;
    to[1] = (uint8_t)low;
    return to + 2;
}

static uint8_t *put_number(uint8_t *to, int number) {
    return put_pair(to, number >> 8, number);
}

/* The header of a file that has the picture's sampling, and its size from `first_mcu_row` down. Of all the
 * sizes that scale to the same, it states the least. Returns the header's length. */
static size_t write_header(uint8_t *header, const JpegDecodeParams *params, int first_mcu_row) {
    const JpegDecodeComponent *luma = &params->components[0];
    int height = luma->height - first_mcu_row * luma->down * luma->side, shrinking = DCTSIZE / luma->side;
    uint8_t *to = put_pair(put_pair(header, 0xff, START_OF_IMAGE), 0xff, START_OF_FRAME);
    to = put_number(to, 8 + 3 * params->channels);
    *to++ = 8; /* bits to a sample */
    to = put_number(to, (height - 1) * shrinking + 1);
    to = put_number(to, (luma->width - 1) * shrinking + 1);
    *to++ = (uint8_t)params->channels;
    for (int c = 0; c < params->channels; c++) {
        to = put_pair(to, c + 1, params->components[c].across << 4 | params->components[c].down);
        *to++ = (uint8_t)c; /* its quantiser */
    }
    to = put_number(put_pair(to, 0xff, START_OF_SCAN), 6 + 2 * params->channels);
    *to++ = (uint8_t)params->channels;
    for (int c = 0; c < params->channels; c++)
        to = put_pair(to, c + 1, 0);
    to = put_pair(to, 0, DCTSIZE2 - 1); /* all coefficients, */
    *to++ = 0;                          /* with all their bits */
    return (size_t)(to - header);
}

static void start_output(JpegStrip *strip) {
    struct jpeg_decompress_struct *jpeg = &strip->jpeg;
    const JpegDecodeParams *params = &strip->stream->params;
    jpeg_create_decompress(jpeg);
    int first_mcu_row = (int)(strip->cursor.mcu / params->mcus_across);
    jpeg_mem_src(jpeg, strip->header, write_header(strip->header, params, first_mcu_row));
    jpeg_read_header(jpeg, TRUE);
    for (int c = 0; c < params->channels; c++) {
        JQUANT_TBL *table = jpeg->quant_tbl_ptrs[c] = jpeg_alloc_quant_table((j_common_ptr)jpeg);
        memcpy(table->quantval, params->components[c].steps, sizeof table->quantval);
    }
    jpeg->scale_num = (unsigned)params->components[0].side;
    jpeg->scale_denom = DCTSIZE;
    jpeg->mem->request_virt_barray = request_array;
    jpeg->mem->access_virt_barray = access_array;
    jpeg->buffered_image = TRUE;
    jpeg_start_decompress(jpeg);
    jpeg->input_scan_number = 2; /* told that the scan is behind it, libjpeg reads none of it */
    jpeg_start_output(jpeg, 1);
}

bool jpeg_strip_open(JpegStrip *strip, const JpegStream *stream, JpegCursor start) {
    *strip = (JpegStrip){.errors = {.error = &strip->unread}, .stream = stream, .cursor = start};
    strip->jpeg.err = jpeg_errors_open(&strip->errors);
    if (setjmp(strip->errors.escape) != 0) return false;
    start_output(strip);
    return true;
}

static void draw_rows(JpegStrip *strip, int64_t count, uint8_t *pixels, int64_t stride) {
    for (int64_t y = 0; y < count; y++)
        jpeg_read_scanlines(&strip->jpeg, &(JSAMPROW){pixels + y * stride}, 1);
}

bool jpeg_strip_read(JpegStrip *strip, int64_t count, uint8_t *pixels, int64_t stride) {
    if (setjmp(strip->errors.escape) != 0) return false;
    draw_rows(strip, count, pixels, stride);
    return true;
}

void jpeg_strip_close(JpegStrip *strip) {
    jpeg_destroy_decompress(&strip->jpeg);
}
