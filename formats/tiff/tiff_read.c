#include <stdlib.h>
#include <string.h>

#include "formats/tiff/tiff.h"
#include "formats/tiff/tiff_exif.h"
#include "formats/tiff/tiff_iptc.h"
#include "formats/tiff/tiff_pixels.h"
#include "formats/tiff/tiff_stack.h"
#include "formats/tiff/tiff_tags.h"
#include "ops/core/buffer.h"

typedef struct {
    Decoder base;
    TIFF *tiff;
    TiffSource source;
    uint64_t position;
    int64_t plane, planes; /* of a stack with one directory; zeros for any other file */
    bool read_past_end;    /* libtiff forgives some short reads */
    bool lacks_offsets;    /* libtiff gives zeros for the missing ones, which looks like a sparse file */
    TiffPage page;
    InkProfile *inks;
    Buffer blocks; /* one row of strips or tiles, as stored */
    RowRange block_rows;
} TiffDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "II*\0", 4) || input_starts_with(input, "MM\0*", 4) ||
           input_starts_with(input, "II+\0", 4) || input_starts_with(input, "MM\0+", 4);
}

static tmsize_t read_bytes(thandle_t handle, void *to, tmsize_t size) {
    TiffDecoder *decoder = handle;
    /* libtiff takes every plane of a stack for the first. */
    uint64_t offset = decoder->position +
                      (uint64_t)(decoder->plane ? decoder->plane * tiff_page_stored_bytes(&decoder->page) : 0);
    size_t count = offset < (uint64_t)decoder->source.size
                       ? input_peek_ahead(decoder->base.input, (int64_t)offset, to, (size_t)size)
                       : 0;
    decoder->position += count;
    decoder->read_past_end |= count < (size_t)size;
    return (tmsize_t)count;
}

static toff_t seek(thandle_t handle, toff_t offset, int from) {
    TiffDecoder *decoder = handle;
    decoder->position = offset + (from == SEEK_CUR   ? decoder->position
                                  : from == SEEK_END ? (uint64_t)decoder->source.size
                                                     : 0);
    return decoder->position;
}

static toff_t get_size(thandle_t handle) {
    return (toff_t)((TiffDecoder *)handle)->source.size;
}

static int close_nothing(thandle_t handle) {
    return 0;
}

static Status checked(const TiffDecoder *decoder, bool succeeded, Error *error) {
    if (decoder->read_past_end) return input_truncated(decoder->base.input, "the TIFF data", error);
    return succeeded ? STATUS_OK : FAIL(error, "damaged or unusual TIFF: %s", libtiff_message());
}

static int64_t blocks_across(const TiffPage *page) {
    return ceil_div(page->shape.width, page->block_width);
}

/* Returns the size of one row of strips or tiles. */
static int64_t blocks_bytes(const TiffPage *page) {
    return tiff_page_planes(page) * blocks_across(page) * page->block_height * tiff_page_block_stride(page);
}

static uint8_t *block_at(const TiffDecoder *decoder, int plane, int64_t column) {
    const TiffPage *page = &decoder->page;
    return decoder->blocks.data +
           (plane * blocks_across(page) + column) * page->block_height * tiff_page_block_stride(page);
}

/* JPEG data that ends early lacks pixels. After other damage, the decoders find their place again. */
static Status check_decoding(TiffDecoder *decoder, bool succeeded, Error *error) {
    TRY(checked(decoder, succeeded, error));
    const char *damage = libtiff_take_damage();
    if (!damage) return STATUS_OK;
    if (strcasestr(damage, "premature end")) return FAIL(error, "damaged TIFF: %s", damage);
    return decoder_warn(&decoder->base, error, "damaged TIFF: %s", damage);
}

/* A sparse file leaves out the blocks that hold no data. */
static Status load_block(TiffDecoder *decoder, uint32_t index, uint8_t *block, int64_t size, Error *error) {
    TIFF *tiff = decoder->tiff;
    libtiff_take_damage();
    bool is_there = libtiff.TIFFGetStrileOffset(tiff, index) != 0;
    if (!is_there && decoder->lacks_offsets)
        return FAIL(error, "damaged TIFF: it lists too few strips or tiles");
    if (!is_there)
        tiff_pixels_fill(&decoder->page, tiff_tags_no_data(&decoder->base.metadata.tags), block, size);
    tmsize_t (*read)(TIFF *, uint32_t, void *, tmsize_t) =
        decoder->page.tiled ? libtiff.TIFFReadEncodedTile : libtiff.TIFFReadEncodedStrip;
    return check_decoding(decoder, !is_there || read(tiff, index, block, size) == size, error);
}

static Status load_blocks(TiffDecoder *decoder, int64_t y, Error *error) {
    const TiffPage *page = &decoder->page;
    int64_t across = blocks_across(page), down = ceil_div(page->shape.height, page->block_height),
            stride = tiff_page_block_stride(page);
    TRY(buffer_reserve(&decoder->blocks, blocks_bytes(page), error));
    decoder->block_rows = (RowRange){y, min64(y + page->block_height, page->shape.height)};
    tmsize_t size = (page->tiled ? page->block_height : row_count(decoder->block_rows)) * stride;
    for (int plane = 0; plane < tiff_page_planes(page); plane++) {
        for (int64_t column = 0; column < across; column++) {
            uint32_t index = (uint32_t)((plane * down + y / page->block_height) * across + column);
            TRY(load_block(decoder, index, block_at(decoder, plane, column), size, error));
        }
    }
    return STATUS_OK;
}

static Status read_rows(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)reader;
    const TiffPage *page = &decoder->page;
    if (rows.first == 0 && page->photometric == PHOTOMETRIC_SEPARATED)
        TRY(ink_profile_open(&decoder->base, &decoder->inks, error));
    for (int64_t y = rows.first; y < rows.end; y++, pixels += row_bytes(&page->shape)) {
        if (y == decoder->block_rows.end) TRY(load_blocks(decoder, y, error));
        for (int64_t column = 0, x = 0; x < page->shape.width; column++, x += page->block_width) {
            const uint8_t *planes[TIFF_MAX_SAMPLES];
            for (int plane = 0; plane < tiff_page_planes(page); plane++)
                planes[plane] = block_at(decoder, plane, column) +
                                (y - decoder->block_rows.first) * tiff_page_block_stride(page);
            tiff_pixels_convert(page, decoder->inks, planes, min64(page->block_width, page->shape.width - x),
                                pixels + x * pixel_bytes(&page->shape));
        }
    }
    return STATUS_OK;
}

static Status decode_as_rgba(Decoder *base, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    const Shape *shape = &base->rows.shape;
    int64_t count = shape->width * shape->height;
    TRY(buffer_reserve(&decoder->blocks, count * 4, error));
    TRY(decoder_allocate_whole(base, error));
    uint32_t *packed = (uint32_t *)decoder->blocks.data;
    /* Asking for the stored orientation keeps the stored order. */
    libtiff_take_damage();
    TRY(check_decoding(decoder,
                       libtiff.TIFFReadRGBAImageOriented(decoder->tiff, (uint32_t)shape->width,
                                                         (uint32_t)shape->height, packed,
                                                         base->metadata.orientation, 1),
                       error));
    for (int64_t i = 0; i < 3 * count; i++)
        base->whole[i] = (uint8_t)(packed[i / 3] >> 8 * (i % 3));
    return STATUS_OK;
}

static void read_block_field(TIFF *tiff, uint32_t tag, Bytes *block) {
    uint32_t size = 0;
    const void *data = NULL;
    if (libtiff.TIFFGetField(tiff, tag, &size, &data)) bytes_append(block, data, size);
}

static const char *compression_name(uint16_t code) {
    static const struct {
        uint16_t code;
        const char *name;
    } names[] = {{COMPRESSION_NONE, "none"},
                 {COMPRESSION_LZW, "lzw"},
                 {COMPRESSION_ADOBE_DEFLATE, "deflate"},
                 {COMPRESSION_DEFLATE, "deflate"},
                 {COMPRESSION_ZSTD, "zstd"},
                 {COMPRESSION_LZMA, "lzma"},
                 {COMPRESSION_CCITTFAX4, "g4"},
                 {COMPRESSION_CCITTFAX3, "g3"},
                 {COMPRESSION_JPEG, "jpeg"},
                 {COMPRESSION_PACKBITS, "packbits"}};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (names[i].code == code) return names[i].name;
    return NULL;
}

static void read_metadata(TiffDecoder *decoder) {
    TIFF *tiff = decoder->tiff;
    Metadata *metadata = &decoder->base.metadata;
    uint16_t orientation = ORIENTATION_TOPLEFT, unit = RESUNIT_INCH;
    float x = 0, y = 0;
    libtiff.TIFFGetField(tiff, TIFFTAG_ORIENTATION, &orientation);
    libtiff.TIFFGetField(tiff, TIFFTAG_RESOLUTIONUNIT, &unit);
    libtiff.TIFFGetField(tiff, TIFFTAG_XRESOLUTION, &x);
    libtiff.TIFFGetField(tiff, TIFFTAG_YRESOLUTION, &y);
    double per_inch = unit == RESUNIT_INCH ? 1 : unit == RESUNIT_CENTIMETER ? CM_PER_INCH : 0;
    *metadata = (Metadata){.x_dpi = x * per_inch, .y_dpi = y * per_inch, .orientation = orientation};
    const TiffPage *page = &decoder->page;
    decoder->base.stored = (StoredForm){
        compression_name(page->compression), .is_bitmap = page->bits == 1 && page->shape.channels == 1,
        .is_cmyk = page->photometric == PHOTOMETRIC_SEPARATED, .counts_per_cm = unit == RESUNIT_CENTIMETER};
    read_block_field(tiff, TIFFTAG_ICCPROFILE, &metadata->icc);
    read_block_field(tiff, TIFFTAG_XMLPACKET, &metadata->xmp);
    tiff_exif_read(&decoder->source, libtiff.TIFFCurrentDirOffset(tiff), &metadata->exif);
    tiff_iptc_read(&decoder->source, libtiff.TIFFCurrentDirOffset(tiff), &metadata->iptc);
    /* Only the first page can describe the file. */
    int64_t pages = decoder->base.images_found == 1 ? decoder->planes : INT64_MAX;
    if (decoder->plane == 0)
        tiff_tags_read(tiff, &decoder->source, &decoder->page.shape, pages, &metadata->tags);
}

/* Previews and masks are not pages. */
static bool is_page(TIFF *tiff) {
    uint32_t kind = 0;
    libtiff.TIFFGetField(tiff, TIFFTAG_SUBFILETYPE, &kind);
    return !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static Status find_next_page(TiffDecoder *decoder, bool *found, Error *error) {
    while (!*found && !libtiff.TIFFLastDirectory(decoder->tiff)) {
        TRY(checked(decoder, libtiff.TIFFReadDirectory(decoder->tiff), error));
        *found = is_page(decoder->tiff);
    }
    return STATUS_OK;
}

/* The cursor stays at the file's start, and libtiff reads ahead of it. A pipe is held in memory. */
static Status open_file(TiffDecoder *decoder, Error *error) {
    Input *input = decoder->base.input;
    const uint8_t *bytes = NULL;
    TRY(libtiff_load(error));
    libtiff_take_damage();
    decoder->blocks.memory = &host_memory;
    int64_t size =
        input->seekable ? input->size - input_position(input) : (int64_t)input_peek(input, SIZE_MAX, &bytes);
    decoder->source = (TiffSource){input, size};
    TIFF *tiff = decoder->tiff = libtiff.TIFFClientOpen("input", "rm", decoder, read_bytes, read_bytes, seek,
                                                        close_nothing, get_size, NULL, NULL);
    TRY(checked(decoder, tiff != NULL, error));
    decoder->source.big_endian = libtiff.TIFFIsBigEndian(tiff);
    decoder->source.is_bigtiff = libtiff.TIFFIsBigTIFF(tiff);
    /* A preview may come first. Where no page follows, it is all that there is to read. */
    bool found = is_page(tiff) || tiff_is_camera_raw(tiff);
    TRY(find_next_page(decoder, &found, error));
    return found ? STATUS_OK : checked(decoder, libtiff.TIFFSetDirectory(tiff, 0), error);
}

static Status count_planes(TiffDecoder *decoder, Error *error) {
    decoder->planes = tiff_stack_planes(decoder->tiff, &decoder->source, &decoder->page);
    if (decoder->planes < 2) return STATUS_OK;
    int64_t room = decoder->source.size - (int64_t)libtiff.TIFFGetStrileOffset(decoder->tiff, 0);
    if (decoder->planes <= room / tiff_page_stored_bytes(&decoder->page)) return STATUS_OK;
    return input_truncated(decoder->base.input, "the TIFF's stack of planes", error);
}

static Status open_image(Decoder *base, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    const TiffPage *page = &decoder->page;
    if (!decoder->tiff) TRY(open_file(decoder, error));
    const char *damage = libtiff_take_damage();
    decoder->lacks_offsets = damage && strstr(damage, "Offsets");
    TRY(tiff_page_describe(decoder->tiff, base->limits.indices, &decoder->page, error));
    TRY(decoder_set_compressed_shape(base, page->shape, error));
    if (base->images_found == 1) TRY(count_planes(decoder, error));
    read_metadata(decoder);
    ink_profile_close(&decoder->inks);
    decoder->block_rows = (RowRange){0, 0};
    base->rows.read = read_rows;
    /* libtiff holds a compressed strip besides, which may be as large. */
    base->held_bytes = (int64_t)base->input->buffer.size + blocks_bytes(page) +
                       min64(blocks_bytes(page), decoder->source.size);
    if (!page->needs_rgba_reader) return STATUS_OK;
    base->held_bytes += 4 * page->shape.width * page->shape.height;
    decoder_read_whole(base, decode_as_rgba);
    return STATUS_OK;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    *found = decoder->plane + 1 < decoder->planes;
    decoder->plane += *found;
    return find_next_page(decoder, found, error);
}

static void close_decoder(Decoder *base) {
    TiffDecoder *decoder = (TiffDecoder *)base;
    if (decoder->tiff) libtiff.TIFFCleanup(decoder->tiff);
    buffer_free(&decoder->blocks);
    ink_profile_close(&decoder->inks);
}

const ReadFormat tiff_reader = {
    .name = "tiff",
    .state_size = sizeof(TiffDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
