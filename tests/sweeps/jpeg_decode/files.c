#include "tests/sweeps/jpeg_decode/files.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

int random_below(Random *random, int64_t limit) {
    random->state = random->state * UINT64_C(6364136223846793005) + UINT64_C(1442695040888963407);
    return (int)((random->state >> 33) * (uint64_t)limit >> 31);
}

static int random_side(Random *random, int max_side) {
    return 1 + random_below(random, random_below(random, 5) == 0 ? min64(18, max_side) : max_side);
}

FileKind random_kind(Random *random, int max_side) {
    static const int samplings[] = {0x221111, 0x221111, 0x221111, 0x211111, 0x211111, 0x121111, 0x111111,
                                    0x11,     0x22,     0x221212, 0x222121, 0x121212, 0x212121};
    static const int qualities[] = {1, 10, 50, 75, 90, 100};
    FileKind kind = {0};
    kind.width = random_side(random, max_side);
    kind.height = random_side(random, max_side);
    kind.sampling = samplings[random_below(random, COUNT_OF(samplings))];
    kind.quality = random_below(random, 2) ? qualities[random_below(random, COUNT_OF(qualities))]
                                           : 1 + random_below(random, 100);
    kind.has_wide_steps = random_below(random, 4) == 0;
    if (random_below(random, 2))
        kind.restart_interval = 1 + random_below(random, random_below(random, 2) ? 4 : 300);
    kind.content = (Content)random_below(random, CONTENTS);
    kind.tables = (Tables)random_below(random, TABLE_KINDS);
    return kind;
}

static int sample_at(Content content, int x, int y, int channel, int tint, Random *random) {
    int ramp = abs((x * (channel + 2) + y * (4 - channel) + tint) % 400 - 200), patch = x / 23 + y / 17 + tint;
    switch (content) {
    case CONTENT_PHOTO:
        return ramp + random_below(random, 1 + patch % 5 * 13);
    case CONTENT_NOISE:
        return random_below(random, 256);
    case CONTENT_SATURATED:
        return 255 * (patch % 3 == 0 ? random_below(random, 2) : (x >> patch % 4 ^ y >> channel) & 1);
    case CONTENT_PAGE:
        return y % 90 < 12 && patch % 4 != 0 && random_below(random, 3) == 0 ? 0 : 255;
    default:
        return tint * (channel + 1) % 256;
    }
}

static void lengthen_code(JHUFF_TBL *table) {
    memset(table->bits, 0, sizeof table->bits);
    memset(table->bits + 11, 162 / 6, 6); /* the standard table's symbols, spread over six lengths */
}

static void choose_tables(j_compress_ptr jpeg, Tables tables) {
    jpeg->optimize_coding = tables == TABLES_OPTIMISED;
    for (int c = 0; c < jpeg->num_components; c++) {
        jpeg_component_info *component = &jpeg->comp_info[c];
        if (tables == TABLES_SHARED) component->dc_tbl_no = component->ac_tbl_no = 0;
        if (tables == TABLES_CROSSED)
            component->dc_tbl_no = c != 1, component->ac_tbl_no = component->quant_tbl_no = c % 2;
    }
    for (int i = 0; i < 2; i++) {
        if (tables == TABLES_LONG) lengthen_code(jpeg->ac_huff_tbl_ptrs[i]);
        jpeg->dc_huff_tbl_ptrs[i]->sent_table = jpeg->ac_huff_tbl_ptrs[i]->sent_table =
            tables == TABLES_OMITTED;
    }
}

static void configure(j_compress_ptr jpeg, const FileKind *kind) {
    static const jpeg_scan_info three_scans[] = {{1, {0}, 0, 63}, {1, {1}, 0, 63}, {1, {2}, 0, 63}};
    int channels = kind->sampling <= 0xff ? 1 : 3;
    jpeg->image_width = (JDIMENSION)kind->width;
    jpeg->image_height = (JDIMENSION)kind->height;
    jpeg->input_components = kind->coding == CODING_CMYK ? 4 : channels;
    jpeg->in_color_space = kind->coding == CODING_CMYK ? JCS_CMYK : channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(jpeg);
    jpeg_set_quality(jpeg, kind->quality, !kind->has_wide_steps);
    if (kind->coding == CODING_RGB) jpeg_set_colorspace(jpeg, JCS_RGB);
    if (kind->coding == CODING_PROGRESSIVE) jpeg_simple_progression(jpeg);
    if (kind->coding == CODING_THREE_SCANS) jpeg->scan_info = three_scans, jpeg->num_scans = 3;
    jpeg->arith_code = kind->coding == CODING_ARITHMETIC;
    jpeg->restart_interval = (unsigned)kind->restart_interval;
    for (int c = 0; c < channels; c++) {
        int factors = kind->sampling >> 8 * (channels - 1 - c);
        jpeg->comp_info[c].h_samp_factor = factors >> 4 & 15;
        jpeg->comp_info[c].v_samp_factor = factors & 15;
    }
    choose_tables(jpeg, kind->tables);
}

Bytes write_file(const FileKind *kind, Random *random) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    errors.trace_level = -1; /* it would remark on wide steps */
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    configure(&jpeg, kind);
    jpeg_start_compress(&jpeg, FALSE);
    int channels = jpeg.input_components, tint = random_below(random, 256);
    JSAMPARRAY row =
        jpeg.mem->alloc_sarray((j_common_ptr)&jpeg, JPOOL_IMAGE, (JDIMENSION)(kind->width * channels), 1);
    for (int y = 0; y < kind->height; y++) {
        for (int x = 0; x < kind->width; x++)
            for (int c = 0; c < channels; c++)
                row[0][x * channels + c] = (JSAMPLE)sample_at(kind->content, x, y, c, tint, random);
        jpeg_write_scanlines(&jpeg, row, 1);
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (Bytes){data, size, size};
}

/* Every DC difference and AC coefficient has four bits, so each table has one code word and all symbols look
 * alike. */
Bytes write_file_without_landmarks(int side, Random *random) {
    struct jpeg_error_mgr errors;
    struct jpeg_compress_struct jpeg = {.err = jpeg_std_error(&errors)};
    j_common_ptr common = (j_common_ptr)&jpeg;
    unsigned char *data = NULL;
    unsigned long size = 0;
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    configure(&jpeg, &(FileKind){8 * side, 8 * side, 0x11, 100, .tables = TABLES_OPTIMISED});
    jvirt_barray_ptr plane =
        jpeg.mem->request_virt_barray(common, JPOOL_IMAGE, FALSE, (JDIMENSION)side, (JDIMENSION)side, 1);
    jpeg_write_coefficients(&jpeg, &plane);
    for (int y = 0; y < side; y++) {
        JBLOCKROW blocks = *jpeg.mem->access_virt_barray(common, plane, (JDIMENSION)y, 1, TRUE);
        for (int x = 0; x < side; x++) {
            for (int i = 0; i < DCTSIZE2; i++)
                blocks[x][i] = (JCOEF)((8 + random_below(random, 8)) * (random_below(random, 2) ? 1 : -1));
            if ((y * side + x) % 2) blocks[x][0] = 0;
        }
    }
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    return (Bytes){data, size, size};
}
