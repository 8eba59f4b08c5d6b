#include "formats/jpeg/read/jpeg_offer.h"

#include <stdlib.h>
#include <string.h>

#include "formats/jpeg/jpeg_split.h"

static Status read_bytes(RowReader *reader, RowRange range, uint8_t *bytes, Error *error) {
    const JpegOffer *offer = (const JpegOffer *)reader;
    size_t size = (size_t)row_count(range);
    if (!offer->peeked) return input_read_at(offer->input, offer->offset + range.first, bytes, size, error);
    memcpy(bytes, offer->peeked + range.first, size);
    return STATUS_OK;
}

/* Only the header is read now, since jpeg_split() looks at no more. The scan can then go straight from the file
 * into the memory that the card copies from. */
static bool split_regular_file(JpegOffer *offer, Input *input, size_t header_size, int eighths,
                               size_t *scan_size) {
    int64_t size = input->size - input_position(input), scan_bytes = size - (int64_t)header_size;
    if (scan_bytes <= 0 || scan_bytes > JPEG_MAX_SCAN_BYTES) return false;
    uint8_t *file = malloc((size_t)size);
    size_t scan_at = 0;
    bool is_split = file && input_peek_ahead(input, 0, file, header_size) == header_size &&
                    jpeg_split(file, (size_t)size, eighths, &offer->params, &scan_at, scan_size);
    free(file);
    offer->offset = input_position(input) + (int64_t)scan_at;
    return is_split;
}

static bool split_stream(JpegOffer *offer, Input *input, size_t header_size, int eighths, size_t *scan_size) {
    const uint8_t *file = NULL;
    size_t size = input_peek(input, header_size + JPEG_MAX_SCAN_BYTES + 1, &file), scan_at = 0;
    if (input->failure || !jpeg_split(file, size, eighths, &offer->params, &scan_at, scan_size)) return false;
    offer->peeked = file + scan_at;
    return true;
}

bool jpeg_offer(JpegOffer *offer, Input *input, size_t header_size, int eighths, DeviceDecoding *decoding) {
    *offer = (JpegOffer){.bytes = {.any_order = true, .read = read_bytes}, .input = input};
    size_t scan_size = 0;
    if (!(input->seekable ? split_regular_file : split_stream)(offer, input, header_size, eighths, &scan_size))
        return false;
    offer->bytes.shape = list_shape((int64_t)scan_size, SAMPLE_U8, 255);
    *decoding = (DeviceDecoding){&offer->bytes, {&jpeg_decode_op, &offer->params}};
    return true;
}
