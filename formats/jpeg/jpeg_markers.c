#include "formats/jpeg/jpeg_markers.h"

#include <math.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/jpeg/jpeg.h"

enum { BASELINE = 0xc0, START_OF_SCAN = 0xda, JFIF = 0xe0, ICC = 0xe2 };

/* Where the segment at `at` ends; past `size` if there is none. */
static size_t segment_end(const uint8_t *file, size_t size, size_t at) {
    return at + 4 <= size && file[at] == 0xff ? at + 2 + load_number(file + at + 2, 2, true) : size + 1;
}

size_t jpeg_baseline_scan_start(const uint8_t *file, size_t size) {
    size_t at = 2;
    bool is_baseline = false;
    for (uint8_t marker = 0; marker != START_OF_SCAN; at = segment_end(file, size, at)) {
        if (segment_end(file, size, at) > size) return 0;
        marker = file[at + 1];
        is_baseline |= marker == BASELINE;
    }
    return is_baseline ? at : 0;
}

static void append_segment(Bytes *out, uint8_t marker, const void *head, size_t head_size, const void *body,
                           size_t size) {
    uint8_t start[4] = {0xff, marker};
    store_number(start + 2, 2, true, (uint32_t)(2 + head_size + size));
    bytes_append(out, start, sizeof start);
    bytes_append(out, head, head_size);
    bytes_append(out, body, size);
}

Status jpeg_write_with_metadata(Output *output, const uint8_t *file, size_t size, const Metadata *metadata,
                                Error *error) {
    Bytes header = {0};
    bytes_append(&header, file, 2);
    bool has_density = jpeg_holds_resolution(metadata);
    uint8_t density[7] = {has_density};
    store_number(density + 1, 2, true, has_density ? (uint32_t)lround(metadata->x_dpi) : 1);
    store_number(density + 3, 2, true, has_density ? (uint32_t)lround(metadata->y_dpi) : 1);
    append_segment(&header, JFIF, "JFIF\0\1\1", 7, density, sizeof density);

    int64_t icc_size = jpeg_holds_profile(metadata) ? (int64_t)metadata->icc.size : 0,
            pieces = ceil_div(icc_size, JPEG_ICC_PIECE);
    for (int64_t piece = 0; piece < pieces; piece++) {
        uint8_t label[14] = "ICC_PROFILE";
        label[12] = (uint8_t)(piece + 1), label[13] = (uint8_t)pieces;
        append_segment(&header, ICC, label, sizeof label, metadata->icc.data + piece * JPEG_ICC_PIECE,
                       (size_t)min64(JPEG_ICC_PIECE, icc_size - piece * JPEG_ICC_PIECE));
    }
    TRY(output_write_and_free(output, &header, error));
    size_t rest = file[3] == JFIF ? segment_end(file, size, 2) : 2;
    return output_write(output, file + rest, size - rest, error);
}
