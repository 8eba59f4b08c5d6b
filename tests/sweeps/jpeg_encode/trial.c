#include "tests/sweeps/jpeg_encode/trial.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "cli/bench/noise.h"

static int sample_at(const Trial *trial, int x, int y, int channel, uint64_t noise) {
    int base = (uint8_t)(trial->seed >> 8 * channel);
    switch (trial->content) {
    case SMOOTH:
        return abs((base + x * (channel + 1) + y * (3 - channel)) % 500 - 250) + (int)(noise % 6);
    case NOISE:
        return (int)(noise % 256);
    case SATURATED:
        return noise % 2 ? 255 : 0;
    /* Squares of 1 to 16 pixels give the largest coefficients, and the largest steps of DC. */
    case CHECKERED:
        return ((x ^ y) >> trial->seed % 5 ^ (channel == 2 && trial->seed % 3 == 0)) & 1 ? 255 : 0;
    /* Faint specks leave lone coefficients after long runs of zeros. */
    case SPECKLED:
        return base ^ (noise % 40 == 0 ? 15 : (x + y) % 2 * 3);
    default:
        return base;
    }
}

void paint_picture(const Trial *trial, uint8_t *pixels) {
    uint64_t state = trial->seed;
    for (int y = 0; y < trial->height; y++)
        for (int x = 0; x < trial->width; x++)
            for (int channel = 0; channel < trial->channels; channel++)
                *pixels++ = (uint8_t)sample_at(trial, x, y, channel, next_random(&state));
}

static void set_random_steps(struct jpeg_compress_struct *jpeg, uint64_t state) {
    for (int c = 0; c < jpeg->num_components; c++) {
        unsigned steps[DCTSIZE2], largest = 255U >> next_random(&state) % 6;
        for (int i = 0; i < DCTSIZE2; i++)
            steps[i] = 1 + (unsigned)(next_random(&state) % largest);
        jpeg_add_quant_table(jpeg, c, steps, 100, TRUE);
        jpeg->comp_info[c].quant_tbl_no = c;
    }
}

static void set_codes(JHUFF_TBL *table, bool long_codes, JpegCodeList *list) {
    for (int length = 1; long_codes && length < JPEG_LONGEST_CODE; length++) {
        table->bits[JPEG_LONGEST_CODE] += table->bits[length];
        table->bits[length] = 0;
    }
    memcpy(list->counts, table->bits + 1, sizeof list->counts);
    memcpy(list->symbols, table->huffval, sizeof list->symbols);
}

static void configure(struct jpeg_compress_struct *jpeg, const Trial *trial, JpegEncodeParams *params) {
    jpeg->image_width = (JDIMENSION)trial->width;
    jpeg->image_height = (JDIMENSION)trial->height;
    jpeg->input_components = trial->channels;
    jpeg->in_color_space = trial->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg->comp_info[0].h_samp_factor = params->across = trial->across;
    jpeg->comp_info[0].v_samp_factor = params->down = trial->down;
    if (trial->quality)
        jpeg_set_quality(jpeg, trial->quality, TRUE);
    else
        set_random_steps(jpeg, trial->seed);
    for (int c = 0; c < trial->channels; c++)
        for (int i = 0; i < DCTSIZE2; i++)
            params->steps[c][i] = (uint8_t)jpeg->quant_tbl_ptrs[jpeg->comp_info[c].quant_tbl_no]->quantval[i];
    for (int table = 0; table < 2; table++) {
        set_codes(jpeg->dc_huff_tbl_ptrs[table], trial->long_codes, &params->dc[table]);
        set_codes(jpeg->ac_huff_tbl_ptrs[table], trial->long_codes, &params->ac[table]);
    }
}

static size_t scan_start(const uint8_t *file) {
    enum { START_OF_SCAN = 0xda };
    size_t at = 2;
    for (int marker = 0; marker != START_OF_SCAN; at += 2 + (size_t)(file[at + 2] << 8 | file[at + 3]))
        marker = file[at + 1];
    return at;
}

void compress_with_library(const Trial *trial, const uint8_t *pixels, JpegEncodeParams *params, Bytes *scan) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    uint8_t *file = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &file, &size);
    configure(&jpeg, trial, params);
    jpeg_start_compress(&jpeg, TRUE);
    for (int64_t y = 0; y < trial->height; y++) {
        JSAMPROW row = (JSAMPROW)pixels + y * trial->width * trial->channels;
        jpeg_write_scanlines(&jpeg, &row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    bytes_append(scan, file + scan_start(file), size - scan_start(file) - 2);
    free(file);
}
