#include "formats/png/png_metadata.h"

#include <string.h>

#include "formats/core/exif.h"
#include "formats/io/byte_order.h"
#include "formats/metadata/texts.h"
#include "formats/png/png.h"
#include "formats/png/png_raw_profile.h"

/* Of late EXIF data, of late text chunks, and of all texts once they are inflated. */
enum { MAX_BYTES = 8 << 20 };

static void peek_block(Input *input, int64_t distance, int64_t size, Bytes *block) {
    uint8_t *room =
        size > 0 && (int64_t)block->size + size <= MAX_BYTES ? bytes_extend(block, (size_t)size) : NULL;
    if (room && input_peek_ahead(input, distance, room, (size_t)size) != (size_t)size)
        block->size -= (size_t)size;
}

void png_find_late_metadata(Input *input, LateMetadata *late) {
    uint8_t header[PNG_CHUNK_HEADER];
    for (int64_t at = 0; input->seekable &&
                         input_peek_ahead(input, at, header, sizeof header) == sizeof header &&
                         header[4] >= 'A' && !png_chunk_is(header, "IEND");) {
        int64_t size = load_number(header, 4, true);
        if (png_chunk_is(header, "eXIf") && late->exif.size == 0)
            peek_block(input, at + PNG_CHUNK_HEADER, size, &late->exif);
        if (png_chunk_is(header, "tEXt") || png_chunk_is(header, "zTXt") || png_chunk_is(header, "iTXt"))
            peek_block(input, at, size + PNG_CHUNK_OVERHEAD, &late->text_chunks);
        at += size + PNG_CHUNK_OVERHEAD;
    }
}

void png_limit_text(png_structp png, png_infop info, TextTally *held) {
    png_textp texts = NULL;
    for (int count = png_get_text(png, info, &texts, NULL); held->count < count; held->count++)
        held->bytes += texts[held->count].text_length + texts[held->count].itxt_length;
    if (held->bytes > MAX_BYTES) png_set_chunk_cache_max(png, 1);
}

/* Under the other names, programs record the old file: its dates, its size, and copies of its EXIF data with
 * the position. */
static bool is_for_people(const char *name) {
    enum { LONGEST_NAME = 79 };
    return name[0] && strlen(name) <= LONGEST_NAME && !strchr(name, ':');
}

static void take_text(const png_text *text, Metadata *metadata) {
    size_t length = strlen(text->text);
    if (strcmp(text->key, PNG_XMP_NAME) == 0 && metadata->xmp.size == 0)
        bytes_append(&metadata->xmp, text->text, length);
    if (strncmp(text->key, RAW_PROFILE, strlen(RAW_PROFILE)) == 0)
        png_take_raw_profile(text->key + strlen(RAW_PROFILE), text->text, metadata);
    else if (is_for_people(text->key))
        texts_add(&metadata->texts,
                  (NamedText){text->key, text->text, text->compression < PNG_ITXT_COMPRESSION_NONE}, length);
}

void png_take_metadata(png_structp png, png_infop info, const LateMetadata *late, Metadata *metadata) {
    png_uint_32 x = 0, y = 0, size = 0;
    int unit = 0, compression = 0;
    png_charp name = NULL;
    png_bytep bytes = NULL;
    png_textp texts = NULL;
    if (png_get_pHYs(png, info, &x, &y, &unit) && unit == PNG_RESOLUTION_METER)
        metadata->x_dpi = x * METRES_PER_INCH, metadata->y_dpi = y * METRES_PER_INCH;
    if (png_get_iCCP(png, info, &name, &compression, &bytes, &size)) bytes_append(&metadata->icc, bytes, size);
    if (png_get_eXIf_1(png, info, &size, &bytes)) {
        exif_read(bytes, size, metadata);
        bytes_append(&metadata->exif, bytes, size);
    } else if (late->exif.size > 0) {
        /* Its orientation does not count, since the same file in a pipe would lie otherwise. */
        bytes_append(&metadata->exif, late->exif.data, late->exif.size);
    }
    for (int i = 0, count = png_get_text(png, info, &texts, NULL); i < count; i++)
        take_text(&texts[i], metadata);
}

void png_ask_for_page(png_structp png) {
    png_set_keep_unknown_chunks(png, PNG_HANDLE_CHUNK_ALWAYS, (png_const_bytep) "caNv\0vpAg", 2);
}

static int64_t length_at(const png_unknown_chunk *chunk, int index) {
    FileView data = {chunk->data, (int64_t)chunk->size};
    return clamp64((int32_t)number_in(data, 4 * (int64_t)index, 4, true), index < 2 ? 0 : -MAX_SIDE, MAX_SIDE);
}

/* caNv holds a size and an offset. Older files have the size in vpAg, and the offset in the standard oFFs. */
void png_take_page(png_structp png, png_infop info, Metadata *metadata) {
    Rectangle *page = &metadata->page;
    *page = (Rectangle){{png_get_image_width(png, info), png_get_image_height(png, info)},
                        {clamp64(png_get_x_offset_pixels(png, info), -MAX_SIDE, MAX_SIDE),
                         clamp64(png_get_y_offset_pixels(png, info), -MAX_SIDE, MAX_SIDE)}};
    metadata->has_page = true;
    png_unknown_chunkp chunks = NULL;
    for (int i = 0, count = png_get_unknown_chunks(png, info, &chunks); i < count; i++) {
        page->size = (Size){length_at(&chunks[i], 0), length_at(&chunks[i], 1)};
        if (chunks[i].name[0] == 'c') page->at = (Offset){length_at(&chunks[i], 2), length_at(&chunks[i], 3)};
    }
}
