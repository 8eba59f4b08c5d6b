#include "formats/jpeg/strips/stream.h"

#include <endian.h>
#include <string.h>

enum { LAST_COEFFICIENT = DCTSIZE2 - 1, RESTART_MARKERS = 8 };

/* The end of the data is checked once for each MCU, so the longest one may be read beyond it. */
enum { PADDING_BYTES = D_MAX_BLOCKS_IN_MCU * DCTSIZE2 * 4 + 16 };

/* In the scan, a data byte of FF is followed by a stuffed 00; FF with any other byte is a marker, and more FFs
 * may come before a marker as fill. This closes up the data in place. */
static bool unstuff(JpegStream *stream, int64_t size) {
    uint8_t *to = stream->data.data;
    const uint8_t *from = to, *end = from + size;
    for (int64_t restarts = 0;;) {
        const uint8_t *escape = memchr(from, 0xff, (size_t)(end - from));
        if (!escape) return false;
        memmove(to, from, (size_t)(escape - from));
        to += escape - from;
        for (from = escape; from < end && *from == 0xff;)
            from++;
        if (from == end) return false;
        int marker = *from++;
        if (marker == 0 && from == escape + 2) {
            *to++ = 0xff;
            continue;
        }
        bytes_append(&stream->interval_ends, &(int64_t){8 * (to - stream->data.data)}, sizeof(int64_t));
        if ((restarts + 1) * stream->interval_mcus >= stream->mcus) return marker == JPEG_EOI;
        if (marker != JPEG_RST0 + restarts++ % RESTART_MARKERS) return false;
    }
}

/* A symbol that takes a block past its end puts its value in the last place. At a proper end that value is 0.
 */
static void list_places(uint8_t *places) {
    memset(places, LAST_COEFFICIENT, MAX_BLOCK_ADVANCE);
    for (int diagonal = 0; diagonal < 2 * DCTSIZE - 1; diagonal++) {
        for (int step = 0; step <= diagonal; step++) {
            int y = diagonal % 2 ? step : diagonal - step, x = diagonal - y;
            if (x < DCTSIZE && y < DCTSIZE) *places++ = (uint8_t)(y * DCTSIZE + x);
        }
    }
}

bool jpeg_stream_open(JpegStream *stream, const JpegDecodeParams *params, RowReader *scan) {
    stream->params = *params;
    stream->mcus = (int64_t)params->mcus_across * params->mcus_down;
    stream->interval_mcus = params->restart_interval > 0 ? params->restart_interval : stream->mcus;
    for (int i = 0; i < JPEG_CODES_PER_CLASS; i++) {
        huffman_build(&stream->dc_tables[i], &params->dc_codes[i], true);
        huffman_build(&stream->ac_tables[i], &params->ac_codes[i], false);
    }
    list_places(stream->places);

    Error unread;
    int64_t size = image_bytes(&scan->shape);
    stream->data.memory = &host_memory;
    if (buffer_reserve(&stream->data, size + PADDING_BYTES, &unread) != STATUS_OK ||
        scan->read(scan, all_rows(&scan->shape), stream->data.data, &unread) != STATUS_OK)
        return false;
    memset(stream->data.data + size, 0, PADDING_BYTES);
    return unstuff(stream, size) && !stream->interval_ends.out_of_memory;
}

void jpeg_stream_close(JpegStream *stream) {
    buffer_free(&stream->data);
    bytes_free(&stream->interval_ends);
}

int64_t jpeg_interval_start(const JpegStream *stream, int64_t interval) {
    return interval == 0 ? 0 : ((const int64_t *)stream->interval_ends.data)[interval - 1];
}

typedef struct {
    const uint8_t *data;
    uint64_t position;
    uint64_t ahead; /* at least the next 16 bits */
} BitReader;

/* At least 57 bits. */
ALWAYS_INLINE uint64_t peek(const BitReader *reader) {
    uint64_t bytes;
    memcpy(&bytes, reader->data + reader->position / 8, sizeof bytes);
    return be64toh(bytes) << reader->position % 8;
}

ALWAYS_INLINE BitReader start_reading(const JpegStream *stream, const JpegCursor *cursor) {
    BitReader reader = {stream->data.data, (uint64_t)cursor->position};
    reader.ahead = peek(&reader);
    return reader;
}

/* Returns the symbol's advance. Its lookup uses bits left from the symbol before, and so need not wait for the
 * load of the window. */
ALWAYS_INLINE unsigned take(BitReader *reader, const HuffmanTable *table, const HuffmanSymbol *lookup,
                            int *value) {
    const HuffmanSymbol *symbol = huffman_find(table, lookup, reader->ahead);
    uint64_t window = peek(reader);
    reader->ahead = window << symbol->bits | window >> (-symbol->bits & 63);
    if (value) *value = huffman_value(symbol, reader->ahead);
    reader->position += symbol->bits;
    return symbol->advance;
}

/* Without a block to fill, it skips the AC coefficients. False if the block is invalid. */
ALWAYS_INLINE bool read_block(const JpegStream *stream, const JpegDecodeComponent *component, BitReader *reader,
                              uint16_t *dc, JCOEF *block) {
    const HuffmanTable *dc_table = &stream->dc_tables[component->dc_code];
    const HuffmanTable *ac_table = &stream->ac_tables[component->ac_code];
    int value = 0;
    unsigned index = take(reader, dc_table, dc_table->singles, &value) == INVALID_CODE ? INVALID_CODE : 0;
    *dc += (uint16_t)value;
    while (!block && index < LAST_COEFFICIENT - GROUP_ADVANCE)
        index += take(reader, ac_table, ac_table->groups, NULL);
    while (block && index < LAST_COEFFICIENT - GROUP_ADVANCE) {
        HuffmanLead lead = ac_table->leads[reader->ahead >> (64 - LOOKUP_BITS)];
        block[stream->places[index + lead.advance]] = (JCOEF)lead.value;
        index += take(reader, ac_table, ac_table->pairs, &value);
        block[stream->places[index]] = (JCOEF)value;
    }
    while (index < LAST_COEFFICIENT) {
        index += take(reader, ac_table, ac_table->singles, block ? &value : NULL);
        if (block) block[stream->places[index]] = (JCOEF)value;
    }
    return index == LAST_COEFFICIENT || index >= END_OF_BLOCK;
}

void jpeg_skip_mcu(const JpegStream *stream, JpegCursor *cursor) {
    cursor->mcu++;
    if (cursor->position > 8 * (stream->data.capacity - PADDING_BYTES)) return;
    BitReader reader = start_reading(stream, cursor);
    for (int c = 0; c < stream->params.channels; c++) {
        const JpegDecodeComponent *component = &stream->params.components[c];
        for (int i = 0; i < component->across * component->down; i++)
            read_block(stream, component, &reader, &cursor->dc[c], NULL);
    }
    cursor->position = (int64_t)reader.position;
}

static bool read_mcu(const JpegStream *stream, JpegCursor *cursor, const JBLOCKARRAY *blocks, int column) {
    BitReader reader = start_reading(stream, cursor);
    bool is_valid = true;
    for (int c = 0; c < stream->params.channels; c++) {
        const JpegDecodeComponent *component = &stream->params.components[c];
        for (int y = 0; y < component->down; y++) {
            for (int x = 0; x < component->across; x++) {
                JCOEF *block = blocks[c][y][column * component->across + x];
                /* A block that becomes one sample needs only its DC coefficient. */
                if (component->side == 1)
                    is_valid &= read_block(stream, component, &reader, &cursor->dc[c], NULL);
                else
                    is_valid &= read_block(stream, component, &reader, &cursor->dc[c], block);
                block[0] = (JCOEF)cursor->dc[c];
            }
        }
    }
    cursor->mcu++;
    cursor->position = (int64_t)reader.position;
    return is_valid;
}

bool jpeg_read_mcu_row(const JpegStream *stream, JpegCursor *cursor, const JBLOCKARRAY *blocks) {
    const JpegDecodeParams *params = &stream->params;
    for (int c = 0; c < params->channels; c++)
        for (int y = 0; y < params->components[c].down && params->components[c].side > 1; y++)
            memset(blocks[c][y], 0,
                   (size_t)(params->mcus_across * params->components[c].across) * sizeof(JBLOCK));
    int64_t interval = cursor->mcu / stream->interval_mcus;
    for (int column = 0; column < params->mcus_across; column++) {
        int64_t end = jpeg_interval_start(stream, interval + 1);
        if (cursor->position > end || !read_mcu(stream, cursor, blocks, column) || cursor->position > end)
            return false;
        if (cursor->mcu < min64((interval + 1) * stream->interval_mcus, stream->mcus)) continue;
        if (end - cursor->position >= 8) return false; /* more than the padding to a whole byte */
        *cursor = (JpegCursor){cursor->mcu, end};
        interval++;
    }
    return true;
}
