#include "formats/png/png_chunks.h"

#include <libdeflate.h>
#include <math.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/io/deflate.h"
#include "formats/metadata/texts.h"
#include "formats/png/png.h"
#include "formats/png/png_raw_profile.h"

static void append_word(Bytes *out, uint32_t value) {
    uint8_t bytes[4];
    store_number(bytes, 4, true, value);
    bytes_append(out, bytes, 4);
}

void png_append_chunk(Bytes *out, const char *type, const void *data, size_t size) {
    append_word(out, (uint32_t)size);
    bytes_append(out, type, 4);
    bytes_append(out, data, size);
    append_word(out, libdeflate_crc32(libdeflate_crc32(0, type, 4), data, size));
}

static void append_text(Bytes *out, NamedText text, size_t length) {
    static const uint8_t uncompressed_in_no_language[4] = {0};
    Bytes data = {0};
    bytes_append(&data, text.name, strlen(text.name) + 1);
    if (!text.is_latin1) bytes_append(&data, uncompressed_in_no_language, sizeof uncompressed_in_no_language);
    bytes_append(&data, text.value, length);
    out->out_of_memory |= data.out_of_memory;
    png_append_chunk(out, text.is_latin1 ? "tEXt" : "iTXt", data.data, data.size);
    bytes_free(&data);
}

static void append_iptc(Bytes *out, const Bytes *iptc) {
    Bytes text = {0};
    png_format_raw_profile("iptc", iptc, &text);
    out->out_of_memory |= text.out_of_memory;
    append_text(out, (NamedText){RAW_PROFILE "iptc", (const char *)text.data, .is_latin1 = true}, text.size);
    bytes_free(&text);
}

static void append_metadata(Bytes *out, const Metadata *metadata) {
    if (metadata->icc.size > 0) {
        static const char name_and_method[] = "ICC profile\0";
        Bytes profile = {0};
        Error ignored;
        bytes_append(&profile, name_and_method, sizeof name_and_method);
        out->out_of_memory |= deflate_zlib(metadata->icc.data, metadata->icc.size, DEFLATE_THOROUGH, &profile,
                                           &ignored) != STATUS_OK;
        png_append_chunk(out, "iCCP", profile.data, profile.size);
        bytes_free(&profile);
    }
    if (metadata->x_dpi > 0) {
        uint8_t per_metre[9] = {[8] = metadata->unit != STATED_BARE};
        double unit = metadata->unit == STATED_BARE ? 1 : METRES_PER_INCH;
        store_number(per_metre, 4, true, (uint32_t)lround(metadata->x_dpi / unit));
        store_number(per_metre + 4, 4, true, (uint32_t)lround(metadata->y_dpi / unit));
        png_append_chunk(out, "pHYs", per_metre, sizeof per_metre);
    }
    if (metadata->exif.size > 0) png_append_chunk(out, "eXIf", metadata->exif.data, metadata->exif.size);
    if (metadata->xmp.size > 0)
        append_text(out, (NamedText){PNG_XMP_NAME, (const char *)metadata->xmp.data}, metadata->xmp.size);
    if (metadata->iptc.size > 0) append_iptc(out, &metadata->iptc);
    NamedText text;
    for (size_t at = 0; texts_next(&metadata->texts, &at, &text);)
        append_text(out, text, strlen(text.value));
}

/* ImageMagick's own chunk, for an image that does not just fill its virtual canvas. */
static void append_page(Bytes *out, Rectangle page, const Shape *shape) {
    if (page.at.x == 0 && page.at.y == 0 && (page.size.width == 0 || page.size.width == shape->width) &&
        (page.size.height == 0 || page.size.height == shape->height))
        return;
    const int64_t numbers[] = {page.size.width, page.size.height, page.at.x, page.at.y};
    uint8_t data[COUNT_OF(numbers)][4];
    for (size_t i = 0; i < COUNT_OF(numbers); i++)
        store_number(data[i], 4, true, (uint32_t)numbers[i]);
    png_append_chunk(out, "caNv", data, sizeof data);
}

static void append_palette(Bytes *out, const Palette *palette) {
    uint8_t colors[MAX_PALETTE_COLORS][3] = {{0}}, alphas[MAX_PALETTE_COLORS];
    size_t alpha_count = 0;
    for (size_t i = 0; i < (size_t)palette->count; i++) {
        memcpy(colors[i], palette->colors[i], 3);
        alphas[i] = palette->colors[i][3];
        if (alphas[i] < 255) alpha_count = i + 1;
    }
    png_append_chunk(out, "PLTE", colors, 3 * (size_t)palette->count);
    if (alpha_count > 0) png_append_chunk(out, "tRNS", alphas, alpha_count);
}

void png_append_header(Bytes *out, const PngLayout *layout, const Palette *palette, const Metadata *metadata,
                       bool is_interlaced) {
    enum { WITH_PALETTE = 3 };
    static const uint8_t color_types[] = {0, 4, 2, 6};
    uint8_t header[13] = {[8] = (uint8_t)layout->bits,
                          [9] = palette->count > 0 ? WITH_PALETTE : color_types[layout->shape.channels - 1],
                          [12] = is_interlaced};
    store_number(header, 4, true, (uint32_t)layout->shape.width);
    store_number(header + 4, 4, true, (uint32_t)layout->shape.height);
    bytes_append(out, PNG_SIGNATURE, PNG_SIGNATURE_SIZE);
    png_append_chunk(out, "IHDR", header, sizeof header);
    append_metadata(out, metadata);
    if (metadata->has_page && !metadata->leaves_page_unwritten)
        append_page(out, metadata->page, &layout->shape);
    if (palette->count > 0) append_palette(out, palette);
}
