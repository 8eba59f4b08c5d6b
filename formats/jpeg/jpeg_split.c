#include "formats/jpeg/jpeg_split.h"

#include <string.h>

#include "formats/jpeg/jpeg_errors.h"

typedef struct jpeg_decompress_struct Header;

/* The library's later interfaces scale the two axes apart. */
#if JPEG_LIB_VERSION >= 70
#define DCT_scaled_size DCT_h_scaled_size
#endif

static bool is_one_sequential_scan(Header *header) {
    if (header->progressive_mode || header->arith_code || header->data_precision != 8) return false;
    bool is_lossless = header->Ss != 0;
    if (is_lossless || jpeg_has_multiple_scans(header)) return false;
    for (int c = 0; c < header->num_components; c++)
        if (header->cur_comp_info[c] != &header->comp_info[c]) return false;
    return true;
}

/* Gray, or colour whose two chroma components have all or half of the luma's samples each way. */
static bool has_usual_components(const Header *header) {
    if (header->jpeg_color_space == JCS_GRAYSCALE) return true;
    if (header->jpeg_color_space != JCS_YCbCr) return false;
    const jpeg_component_info *luma = &header->comp_info[0], *blue = luma + 1, *red = luma + 2;
    return luma->h_samp_factor <= 2 && luma->v_samp_factor <= 2 && blue->h_samp_factor <= luma->h_samp_factor &&
           blue->v_samp_factor <= luma->v_samp_factor && red->h_samp_factor == blue->h_samp_factor &&
           red->v_samp_factor == blue->v_samp_factor;
}

/* Finds the table among `codes`, or adds it; -1 if they are full. Equal tables must share an index, because
 * that is how the kernels know which components the bits cannot tell apart. */
static int index_of_code(const JHUFF_TBL *table, JpegDecodeCode *codes) {
    static const JpegDecodeCode unused;
    JpegDecodeCode code = unused;
    size_t symbols = 0;
    for (int length = 1; length <= 16; length++)
        symbols += code.counts[length - 1] = table->bits[length];
    memcpy(code.symbols, table->huffval, symbols);
    for (int i = 0; i < JPEG_CODES_PER_CLASS; i++) {
        if (memcmp(&codes[i], &unused, sizeof code) == 0) codes[i] = code;
        if (memcmp(&codes[i], &code, sizeof code) == 0) return i;
    }
    return -1;
}

static bool describe(const Header *header, JpegDecodeParams *params) {
    *params = (JpegDecodeParams){.channels = header->num_components,
                                 .mcus_across = (int)header->MCUs_per_row,
                                 .mcus_down = (int)header->MCU_rows_in_scan,
                                 .restart_interval = (int)header->restart_interval};
    for (int c = 0; c < params->channels; c++) {
        const jpeg_component_info *info = &header->comp_info[c];
        JpegDecodeComponent *component = &params->components[c];
        *component = (JpegDecodeComponent){
            .across = info->MCU_width,
            .down = info->MCU_height,
            .side = info->DCT_scaled_size,
            .width = (int)info->downsampled_width,
            .height = (int)info->downsampled_height,
            .dc_code = index_of_code(header->dc_huff_tbl_ptrs[info->dc_tbl_no], params->dc_codes),
            .ac_code = index_of_code(header->ac_huff_tbl_ptrs[info->ac_tbl_no], params->ac_codes)};
        if (component->dc_code < 0 || component->ac_code < 0) return false;
        memcpy(component->steps, info->quant_table->quantval, sizeof component->steps);
    }
    return true;
}

static bool read_header(Header *header, const uint8_t *file, size_t in_hand, int eighths,
                        JpegDecodeParams *params) {
    if (setjmp(((JpegErrors *)header->err)->escape) != 0) return false;
    jpeg_create_decompress(header);
    jpeg_mem_src(header, file, in_hand);
    jpeg_read_header(header, TRUE);
    if (!is_one_sequential_scan(header) || !has_usual_components(header)) return false;

    /* Starting checks the tables, supplies the standard ones where a file has none, and works out the scaled
     * sizes. For raw data it sets aside no rows. */
    header->scale_num = (unsigned)eighths;
    header->scale_denom = 8;
    header->raw_data_out = TRUE;
    jpeg_start_decompress(header);
    return describe(header, params);
}

/* A block takes two bits or more and the end marker two bytes, so a short file cannot claim much memory. */
static bool suits_scan(const Header *header, size_t scan_size) {
    int64_t blocks = (int64_t)header->MCUs_per_row * header->MCU_rows_in_scan * header->blocks_in_MCU;
    return scan_size <= JPEG_MAX_SCAN_BYTES && (int64_t)scan_size >= ceil_div(blocks, 4) + 2;
}

bool jpeg_split(const uint8_t *file, size_t in_hand, size_t size, int eighths, JpegDecodeParams *params,
                size_t *scan_at) {
    if (eighths != 1 && eighths != 2 && eighths != 4 && eighths != 8) return false;
    Error unread; /* the CPU's decoder will meet the same fault, and report it */
    JpegErrors errors = {.error = &unread};
    Header header = {.err = jpeg_errors_open(&errors)};
    bool is_split = read_header(&header, file, in_hand, eighths, params);
    if (is_split) *scan_at = in_hand - header.src->bytes_in_buffer;
    is_split = is_split && suits_scan(&header, size - *scan_at);
    jpeg_destroy_decompress(&header);
    return is_split;
}
