#include "formats/jpeg/read/jpeg_scans.h"

#include <stdlib.h>
#include <sys/mman.h>

/* Each scan costs a sweep of the image, and a few bytes can declare one. */
enum { MAX_SCANS = 500 };
enum { HUGE_PAGE = 2 << 20 };

int64_t jpeg_coefficient_bytes(const struct jpeg_decompress_struct *jpeg) {
    int64_t units = ceil_div(jpeg->image_width, DCTSIZE * jpeg->max_h_samp_factor) *
                    ceil_div(jpeg->image_height, DCTSIZE * jpeg->max_v_samp_factor),
            blocks = 0;
    for (int c = 0; c < jpeg->num_components; c++)
        blocks += units * jpeg->comp_info[c].h_samp_factor * jpeg->comp_info[c].v_samp_factor;
    return blocks * (int64_t)sizeof(JBLOCK);
}

/* Zeroed blocks, behind the pointers to their rows. Memory is touched only as scans arrive, and huge pages make
 * that several times cheaper. */
static JBLOCKARRAY allocate_array(size_t width, size_t height) {
    size_t size = (1 + width * height) * sizeof(JBLOCK) + height * sizeof(JBLOCKROW);
    JBLOCKARRAY rows = calloc(1, size);
    if (!rows) return NULL;
    uint8_t *blocks = (uint8_t *)(rows + height);
    blocks += -(uintptr_t)blocks % sizeof(JBLOCK); /* libjpeg-turbo's vector code needs them aligned */
    for (size_t y = 0; y < height; y++)
        rows[y] = (JBLOCKROW)blocks + y * width;
    size_t to_page = -(uintptr_t)rows % HUGE_PAGE;
    if (size >= to_page + HUGE_PAGE) madvise((uint8_t *)rows + to_page, size - to_page, MADV_HUGEPAGE);
    return rows;
}

static jvirt_barray_ptr request_array(j_common_ptr jpeg, int pool, boolean zeroed, JDIMENSION width,
                                      JDIMENSION height, JDIMENSION rows_at_once) {
    JpegCoefficients *coefficients = jpeg->client_data;
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    JBLOCKARRAY *array = &coefficients->arrays[coefficients->arrays_handed_out++];
    if (!*array) *array = allocate_array(width, height);
    if (!*array) JPEG_TRY(errors, FAIL_MEMORY(errors->error));
    return (jvirt_barray_ptr)*array;
}

static JBLOCKARRAY access_array(j_common_ptr jpeg, jvirt_barray_ptr array, JDIMENSION first_row,
                                JDIMENSION count, boolean writable) {
    return (JBLOCKARRAY)array + first_row;
}

/* In its buffered mode, libjpeg asks its memory manager for an array for each component. It gets ours, which
 * outlive it. */
static void start_buffered(JpegCoefficients *coefficients, struct jpeg_decompress_struct *jpeg) {
    coefficients->arrays_handed_out = 0;
    jpeg->client_data = coefficients;
    jpeg->mem->request_virt_barray = request_array;
    jpeg->mem->access_virt_barray = access_array;
    jpeg->buffered_image = TRUE;
    jpeg_start_decompress(jpeg);
}

static bool has_every_bit(const struct jpeg_decompress_struct *jpeg) {
    for (int c = 0; jpeg->progressive_mode && c < jpeg->num_components; c++)
        for (int i = 0; i < DCTSIZE2; i++)
            if (jpeg->coef_bits[c][i] != 0) return false;
    return true;
}

/* Returns true as soon as the picture is complete, so that damage after it cannot stop the reading. */
static bool read_scans(JpegSource *source, struct jpeg_decompress_struct *jpeg) {
    JpegErrors *errors = &source->errors;
    unsigned unseen = (1U << jpeg->num_components) - 1;
    for (int reached = 0; reached != JPEG_REACHED_EOI; reached = jpeg_consume_input(jpeg)) {
        if (reached != JPEG_SCAN_COMPLETED) continue;
        for (int i = 0; i < jpeg->comps_in_scan; i++)
            unseen &= ~(1U << jpeg->cur_comp_info[i]->component_index);
        if (!unseen && has_every_bit(jpeg)) return true;
        if (jpeg->input_scan_number > MAX_SCANS)
            JPEG_TRY(errors,
                     FAIL(errors->error, "the JPEG exceeds the limit of %d progressive scans", MAX_SCANS));
    }
    JPEG_TRY(errors, jpeg_source_status(source, errors->error));
    if (unseen)
        JPEG_TRY(errors, FAIL(errors->error, "damaged JPEG: it ends before each channel has had a scan"));
    return false;
}

void jpeg_start_from_scans(JpegCoefficients *coefficients, JpegSource *source,
                           struct jpeg_decompress_struct *jpeg) {
    jpeg_coefficients_free(coefficients);
    start_buffered(coefficients, jpeg);
    coefficients->is_complete = read_scans(source, jpeg);
    for (int c = 0; c < jpeg->num_components; c++)
        if (jpeg->comp_info[c].quant_table) coefficients->tables[c] = *jpeg->comp_info[c].quant_table;
    jpeg_start_output(jpeg, jpeg->input_scan_number);
}

/* libjpeg cannot change the scale of an object that has started, so a new one takes up the full arrays. Told
 * that the first scan is behind it, it reads none, and it must not smooth over the detail that it thinks is yet
 * to come. */
void jpeg_start_from_coefficients(JpegCoefficients *coefficients, struct jpeg_decompress_struct *jpeg) {
    for (int c = 0; c < jpeg->num_components; c++)
        jpeg->comp_info[c].quant_table = &coefficients->tables[c];
    jpeg->do_block_smoothing = FALSE;
    start_buffered(coefficients, jpeg);
    jpeg->input_scan_number = 2;
    jpeg_start_output(jpeg, 1);
}

void jpeg_coefficients_free(JpegCoefficients *coefficients) {
    for (int c = 0; c < MAX_COMPONENTS; c++)
        free(coefficients->arrays[c]);
    *coefficients = (JpegCoefficients){0};
}
