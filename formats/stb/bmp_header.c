#include "formats/stb/bmp_header.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "formats/io/byte_order.h"

enum {
    FILE_HEADER = 14,
    CORE_HEADER = 12,
    INFO_HEADER = 40,
    OS2_HEADER = 64,
    V4_HEADER = 108,
    V5_HEADER = 124
};
enum {
    PIXELS_AT = 10,
    WIDTH_AT = 18,
    HEIGHT_AT = 22,
    PLANES_AT = 26,
    BITS_AT = 28,
    COMPRESSION_AT = 30,
    DENSITY_AT = 38,
    MASKS_AT = 54
};
enum { BITFIELDS = 3, ALPHA_BITFIELDS = 6 };

bool bmp_recognise(Input *input) {
    return input_starts_with(input, "BM", 2);
}

static uint32_t field(FileView file, int64_t offset, int size) {
    return number_in(file, offset, size, false);
}

static bool is_one_run_of_8_bits_or_fewer(uint32_t mask) {
    if (mask == 0) return false;
    mask >>= __builtin_ctz(mask);
    return mask <= 255 && (mask & (mask + 1)) == 0;
}

static Status read_masks(FileView file, uint32_t header_size, uint32_t compression, BmpHeader *header,
                         Error *error) {
    static const uint32_t usual[2][4] = {{0x7c00, 0x3e0, 0x1f, 0}, {0xff0000, 0xff00, 0xff, 0}};
    memcpy(header->masks, usual[header->bits == 32], sizeof header->masks);
    int count = compression == 0                                                    ? 0
                : compression == ALPHA_BITFIELDS || header_size >= INFO_HEADER + 16 ? 4
                                                                                    : 3;
    for (int c = 0; c < count; c++) {
        header->masks[c] = field(file, MASKS_AT + 4 * c, 4);
        if (!is_one_run_of_8_bits_or_fewer(header->masks[c]) && (c < 3 || header->masks[c] != 0))
            return FAIL(error, "the BMP has the channel mask 0x%x; only channels of 1 to 8 bits are read",
                        header->masks[c]);
    }
    return STATUS_OK;
}

static void read_palette(FileView file, uint32_t header_size, BmpHeader *header) {
    int64_t start = FILE_HEADER + header_size, entry = header_size == CORE_HEADER ? 3 : 4;
    for (int64_t i = 0; i < min64(1 << header->bits, (header->pixels_at - start) / entry); i++)
        memcpy(header->palette[i], file.data + start + i * entry, 3);
}

Status bmp_parse_header(FileView file, BmpHeader *header, Error *error) {
    uint32_t size = field(file, FILE_HEADER, 4),
             compression = size >= INFO_HEADER ? field(file, COMPRESSION_AT, 4) : 0;
    if (file.size >= WIDTH_AT && (size < CORE_HEADER || size > V5_HEADER))
        return FAIL(error, "it starts like a BMP, but no BMP has a header of %u bytes", size);
    bool core = size == CORE_HEADER;
    int64_t height = core ? field(file, WIDTH_AT + 2, 2) : (int64_t)(int32_t)field(file, HEIGHT_AT, 4);
    *header = (BmpHeader){.width = field(file, WIDTH_AT, core ? 2 : 4),
                          .height = llabs(height),
                          .top_down = height < 0,
                          .bits = (int)field(file, core ? WIDTH_AT + 6 : BITS_AT, 2),
                          .pixels_at = field(file, PIXELS_AT, 4)};
    if (file.size < WIDTH_AT || file.size < max64(FILE_HEADER + size, header->pixels_at))
        return FAIL(error, "truncated: the input ends in the middle of the BMP header");
    if (header->pixels_at < FILE_HEADER + size)
        return FAIL(error, "damaged BMP: its pixels start inside its header");
    if (size >= INFO_HEADER) {
        header->x_dpi = field(file, DENSITY_AT, 4) * METRES_PER_INCH;
        header->y_dpi = field(file, DENSITY_AT + 4, 4) * METRES_PER_INCH;
    }

    int bits = header->bits;
    bool has_masks = (compression == BITFIELDS || compression == ALPHA_BITFIELDS) && size != OS2_HEADER;
    if ((bits == 16 || bits == 32) && (compression == 0 || has_masks))
        return read_masks(file, size, compression, header, error);
    if ((bits == 8 && compression == BMP_RLE8) || (bits == 4 && compression == BMP_RLE4))
        header->rle = (int)compression;
    else if (compression != 0 || (bits != 1 && bits != 4 && bits != 8 && bits != 24))
        return FAIL(error, "a BMP of %d bits a pixel with compression %u is not read", bits, compression);
    if (bits <= 8) read_palette(file, size, header);
    return STATUS_OK;
}

void bmp_format_header(const BmpHeader *header, Bytes *out) {
    bool has_masks = header->bits == 16 || header->bits == 32;
    uint32_t size = has_masks ? V4_HEADER : INFO_HEADER,
             palette_size = header->bits <= 8 ? 4U << header->bits : 0;
    uint32_t pixels_at = FILE_HEADER + size + palette_size;
    uint8_t bytes[FILE_HEADER + V4_HEADER] = "BM";
    store_number(bytes + 2, 4, false, pixels_at + (uint32_t)(bmp_stride(header) * header->height));
    store_number(bytes + PIXELS_AT, 4, false, pixels_at);
    store_number(bytes + FILE_HEADER, 4, false, size);
    store_number(bytes + WIDTH_AT, 4, false, (uint32_t)header->width);
    store_number(bytes + HEIGHT_AT, 4, false, (uint32_t)(header->top_down ? -header->height : header->height));
    bytes[PLANES_AT] = 1;
    bytes[BITS_AT] = (uint8_t)header->bits;
    bytes[COMPRESSION_AT] = has_masks ? BITFIELDS : 0;
    for (int c = 0; c < 4; c++)
        store_number(bytes + MASKS_AT + 4 * c, 4, false, header->masks[c]);
    bytes_append(out, bytes, FILE_HEADER + size);
    bytes_append(out, header->palette, palette_size);
}

void bmp_set_resolution(Bytes *file, const Metadata *metadata) {
    if (file->out_of_memory) return;
    store_number(file->data + DENSITY_AT, 4, false, (uint32_t)lround(metadata->x_dpi / METRES_PER_INCH));
    store_number(file->data + DENSITY_AT + 4, 4, false, (uint32_t)lround(metadata->y_dpi / METRES_PER_INCH));
}

/* The longer header ends with masks, which only bit fields use, and with the colour space. */
void bmp_widen_header(Bytes *file) {
    enum { FILE_SIZE_AT = 2, SPACE_AT = 70, INTENT_AT = 122, PERCEPTUAL = 4, ADDED = V5_HEADER - INFO_HEADER };
    if (file->out_of_memory || file->data[FILE_HEADER] != INFO_HEADER || !bytes_extend(file, ADDED)) return;
    uint8_t *bytes = file->data, *old_end = bytes + FILE_HEADER + INFO_HEADER;
    memmove(old_end + ADDED, old_end, file->size - FILE_HEADER - V5_HEADER);
    memset(old_end, 0, ADDED);
    memcpy(bytes + SPACE_AT, "BGRs", sizeof(uint32_t));
    bytes[FILE_HEADER] = V5_HEADER;
    bytes[INTENT_AT] = PERCEPTUAL;
    store_number(bytes + FILE_SIZE_AT, 4, false, (uint32_t)file->size);
    store_number(bytes + PIXELS_AT, 4, false, load_number(bytes + PIXELS_AT, 4, false) + ADDED);
}
