#include "formats/jpeg/write/jpeg_join.h"

#include <stdlib.h>

typedef struct {
    uint8_t *next;
    uint64_t pending;
    int count; /* of the low bits of `pending` that are not yet written; below 8 between calls */
} BitWriter;

/* A 0 is stuffed after each 0xff, so that none reads as a marker. */
static void put_bits(BitWriter *writer, uint32_t bits, int count) {
    writer->pending = writer->pending << count | bits;
    for (writer->count += count; writer->count >= 8;) {
        writer->count -= 8;
        uint8_t byte = (uint8_t)(writer->pending >> writer->count);
        *writer->next++ = byte;
        if (byte == 0xff) *writer->next++ = 0;
    }
}

static bool has_ff_byte(uint32_t word) {
    return (word & ((word & 0x7f7f7f7f) + 0x01010101) & 0x80808080) != 0;
}

/* No other thread can write meanwhile, so four bytes go at once where none needs stuffing. */
static BitWriter copy_bits(BitWriter writer, const uint8_t *piece, int64_t at, int64_t end) {
    for (; at + 32 <= end; at += 32) {
        uint32_t bits = jpeg_bits_at(piece, at, 32);
        uint64_t pending = writer.pending << 32 | bits;
        uint32_t word = htobe32((uint32_t)(pending >> writer.count));
        if (has_ff_byte(word)) {
            put_bits(&writer, bits, 32);
        } else {
            memcpy(writer.next, &word, sizeof word);
            writer.next += sizeof word;
            writer.pending = pending;
        }
    }
    if (at < end) put_bits(&writer, jpeg_bits_at(piece, at, (int)(end - at)), (int)(end - at));
    return writer;
}

/* Codes count upwards, and gain a 0 when they grow longer. */
static void put_symbol(BitWriter *writer, const JHUFF_TBL *table, int symbol) {
    uint32_t code = 0;
    for (int length = 1, place = 0;; length++, code *= 2) {
        for (int i = 0; i < table->bits[length]; i++, code++) {
            if (table->huffval[place++] != symbol) continue;
            put_bits(writer, code, length);
            return;
        }
    }
}

/* A number is its size in bits, and then those bits. A negative one is the low bits of one less than it. */
static void put_dc_difference(BitWriter *writer, const JHUFF_TBL *table, int number) {
    int size = 0;
    while (abs(number) >> size)
        size++;
    put_symbol(writer, table, size);
    put_bits(writer, (uint32_t)(number - (number < 0)) & ((1U << size) - 1), size);
}

Status jpeg_join(JpegJoin *join, const struct jpeg_compress_struct *jpeg, const uint8_t *piece, size_t size,
                 bool is_last, Error *error) {
    JpegPieceLabel label;
    memcpy(&label, piece + size - sizeof label, sizeof label);
    /* Stuffing at most doubles the bits, and the label's size is more than the new DCs can add. */
    join->bytes.size = 0;
    BitWriter writer = {bytes_extend(&join->bytes, 2 * size), join->left_over, join->left_over_count};
    if (!writer.next) return FAIL_MEMORY(error);

    int64_t at = 0;
    for (int c = 0; c < jpeg->num_components; c++) {
        const JpegPieceChannel *channel = &label.channels[c];
        writer = copy_bits(writer, piece, at, channel->dc_start);
        put_dc_difference(&writer, jpeg->dc_huff_tbl_ptrs[jpeg->comp_info[c].dc_tbl_no],
                          channel->first_dc - join->last_dcs[c]);
        join->last_dcs[c] = channel->last_dc;
        at = channel->dc_end;
    }
    writer = copy_bits(writer, piece, at, label.bit_count);
    if (is_last) put_bits(&writer, 0x7f, 7); /* of these 1s, those that complete a byte are written */

    join->bytes.size = (size_t)(writer.next - join->bytes.data);
    join->left_over = (uint32_t)writer.pending;
    join->left_over_count = writer.count;
    return STATUS_OK;
}
