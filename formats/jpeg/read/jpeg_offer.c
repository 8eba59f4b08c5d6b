#include "formats/jpeg/read/jpeg_offer.h"

#include <string.h>

#include "formats/jpeg/jpeg_split.h"

static Status read_bytes(RowReader *reader, RowRange range, uint8_t *bytes, Error *error) {
    const JpegOffer *offer = (const JpegOffer *)reader;
    size_t size = (size_t)row_count(range);
    if (!offer->peeked) return input_read_at(offer->input, offer->offset + range.first, bytes, size, error);
    memcpy(bytes, offer->peeked + range.first, size);
    return STATUS_OK;
}

/* Of a regular file only the header is read now. The scan can then go straight from the file into the memory
 * that the card copies from. */
bool jpeg_offer(JpegOffer *offer, Input *input, size_t header_size, int eighths) {
    *offer = (JpegOffer){.bytes = {.any_order = true, .read = read_bytes}, .input = input};
    const uint8_t *file = NULL;
    size_t in_hand = input_peek(input, header_size + (input->seekable ? 0 : JPEG_MAX_SCAN_BYTES + 1), &file);
    size_t size = input->seekable ? (size_t)(input->size - input_position(input)) : in_hand, scan_at = 0;
    if (input->failure || !jpeg_split(file, in_hand, size, eighths, &offer->params, &scan_at)) return false;
    offer->bytes.shape = list_shape((int64_t)(size - scan_at), SAMPLE_U8, 255);
    offer->offset = input_position(input) + (int64_t)scan_at;
    offer->peeked = input->seekable ? NULL : file + scan_at;
    return true;
}
