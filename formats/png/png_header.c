#include "formats/png/png_header.h"

#include <png.h>
#include <string.h>

#include "formats/core/exif.h"
#include "formats/io/byte_order.h"
#include "formats/png/png.h"
#include "formats/png/png_metadata.h"

typedef struct {
    Decoder *decoder;
    PngHeader *header;
    Error *error;
    png_infop info;
    TextTally text;
    LateMetadata late;
    size_t late_given; /* of its text chunks, to libpng */
    bool has_looked_ahead;
} Reading;

static void on_error(png_structp png, png_const_charp message) {
    error_set(((Reading *)png_get_error_ptr(png))->error, "damaged PNG: %s", message);
    png_longjmp(png, 1);
}

static void on_warning(png_structp png, png_const_charp message) {}

/* libpng allocates all that a chunk claims before it reads any, so the claim is checked first. */
static bool note_chunk(Reading *reading, const uint8_t *start) {
    uint32_t size = load_number(start, 4, true);
    reading->decoder->hides_images |= png_chunk_is(start, "acTL");
    if (!png_chunk_is(start, "IDAT"))
        return input_peek_ahead(reading->decoder->input, size, &(uint8_t){0}, 1) == 1;
    reading->header->first_chunk_size = size;
    return true;
}

/* libpng stops at the pixels, so the texts that follow them are slipped in just before. */
static bool read_late_text(Reading *reading, bool starts_chunk, png_bytep to, size_t size) {
    Input *input = reading->decoder->input;
    const uint8_t *next = NULL;
    if (starts_chunk && !reading->has_looked_ahead && input_peek(input, size, &next) == size &&
        png_chunk_is(next, "IDAT")) {
        png_find_late_metadata(input, &reading->late);
        reading->has_looked_ahead = true;
    }
    const Bytes *chunks = &reading->late.text_chunks;
    if (size == 0 || size > chunks->size - reading->late_given) return false;
    memcpy(to, chunks->data + reading->late_given, size);
    reading->late_given += size;
    return true;
}

static void read_bytes(png_structp png, png_bytep to, size_t size) {
    Reading *reading = png_get_io_ptr(png);
    bool starts_chunk = png_get_io_state(png) & PNG_IO_CHUNK_HDR;
    if (starts_chunk) png_limit_text(png, reading->info, &reading->text);
    if (read_late_text(reading, starts_chunk, to, size)) return;
    if (input_read(reading->decoder->input, to, size) == size && (!starts_chunk || note_chunk(reading, to)))
        return;
    input_truncated(reading->decoder->input, "the PNG data", reading->error);
    png_longjmp(png, 1);
}

/* An index past the palette's end is opaque black. */
static void read_palette(png_structp png, png_infop info, PngHeader *header) {
    png_colorp palette = NULL;
    png_bytep alphas = NULL;
    int count = 0, alpha_count = 0;
    png_get_PLTE(png, info, &palette, &count);
    png_get_tRNS(png, info, &alphas, &alpha_count, NULL);
    for (int i = 0; i < 256; i++) {
        png_color color = i < count ? palette[i] : (png_color){0};
        memcpy(header->colors[i],
               (uint8_t[]){color.red, color.green, color.blue, i < alpha_count ? alphas[i] : 255},
               MAX_CHANNELS);
    }
}

static void describe(png_structp png, png_infop info, bool wants_indices, PngHeader *header) {
    int type = png_get_color_type(png, info);
    header->bits = png_get_bit_depth(png, info);
    header->samples = png_get_channels(png, info);
    header->is_interlaced = png_get_interlace_type(png, info) != PNG_INTERLACE_NONE;
    uint32_t stored_maxval = (1U << header->bits) - 1;
    png_color_16p key = NULL;
    png_get_tRNS(png, info, NULL, NULL, &key);
    bool has_key = png_get_valid(png, info, PNG_INFO_tRNS),
         is_index = type == PNG_COLOR_TYPE_PALETTE && wants_indices;
    int channels =
        is_index ? 1 : (type & PNG_COLOR_MASK_COLOR ? 3 : 1) + (type & PNG_COLOR_MASK_ALPHA || has_key);
    header->shape = picture_shape(png_get_image_width(png, info), png_get_image_height(png, info), channels,
                                  header->bits == 16 ? 65535 : 255);
    if (key)
        memcpy(header->transparent,
               (uint16_t[]){header->samples == 1 ? key->gray : key->red, key->green, key->blue},
               sizeof header->transparent);
    for (int c = 0; c < 3; c++)
        header->transparent[c] &= (uint16_t)stored_maxval;
    header->is_looked_up = header->bits < 8 || (header->bits == 8 && header->samples == 1 && channels > 1);
    for (uint32_t i = 0; header->is_looked_up && i <= stored_maxval; i++) {
        header->colors[i][0] = (uint8_t)(is_index ? i : i * 255 / stored_maxval);
        header->colors[i][1] = i == header->transparent[0] ? 0 : 255;
    }
    if (type == PNG_COLOR_TYPE_PALETTE && !is_index) read_palette(png, info, header);
}

static int palette_size(png_structp png, png_infop info) {
    int type = png_get_color_type(png, info), bits = png_get_bit_depth(png, info), count = 0;
    png_colorp colors = NULL;
    if (type == PNG_COLOR_TYPE_PALETTE) png_get_PLTE(png, info, &colors, &count);
    return type == PNG_COLOR_TYPE_GRAY && bits <= 8 ? 1 << bits : count;
}

static Status read_chunks(png_structp png, png_infop info, Reading *reading) {
    if (setjmp(png_jmpbuf(png)) != 0) return STATUS_FAILED;
    png_set_read_fn(png, reading, read_bytes);
    png_set_user_limits(png, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_option(png, PNG_SKIP_sRGB_CHECK_PROFILE, PNG_OPTION_ON);
    bool like_magick = reading->decoder->limits.like_magick;
    if (like_magick) png_ask_for_page(png);
    png_read_info(png, info);
    describe(png, info, reading->decoder->limits.indices, reading->header);
    Metadata *metadata = &reading->decoder->metadata;
    png_take_metadata(png, info, &reading->late, metadata);
    if (like_magick) {
        png_take_page(png, info, metadata);
        /* Unlike viewers, ImageMagick takes an orientation from EXIF data wherever it lies. */
        exif_read(metadata->exif.data, metadata->exif.size, metadata);
    }
    if (reading->decoder->hides_images)
        TRY(decoder_warn(reading->decoder, reading->error,
                         "it is an animated PNG, and only one image is read"));
    metadata->palette_size = palette_size(png, info);
    return STATUS_OK;
}

Status png_header_read(Decoder *decoder, PngHeader *header, Error *error) {
    *header = (PngHeader){0};
    Reading reading = {decoder, header, error};
    png_structp png = png_create_read_struct(PNG_LIBPNG_VER_STRING, &reading, on_error, on_warning);
    png_infop info = reading.info = png_create_info_struct(png);
    Status status = info ? read_chunks(png, info, &reading) : FAIL_MEMORY(error);
    png_destroy_read_struct(&png, &info, NULL);
    bytes_free(&reading.late.text_chunks);
    bytes_free(&reading.late.exif);
    return status;
}

static inline void look_up(const PngHeader *header, const uint8_t *stored, int64_t width, uint8_t *restrict out,
                           int channels) {
    int bits = header->bits, mask = (1 << bits) - 1;
    for (int64_t x = 0, bit = 0; x < width; x++, bit += bits)
        memcpy(out + x * channels, header->colors[stored[bit >> 3] >> (8 - bits - (bit & 7)) & mask],
               (size_t)channels);
}

static void add_alpha(const PngHeader *header, const uint8_t *stored, int64_t width, uint8_t *out) {
    int size = header->bits / 8, channels = header->shape.channels;
    for (int64_t x = 0; x < width; x++) {
        bool is_clear = true;
        for (int c = 0; c < header->samples; c++, stored += size) {
            uint32_t sample = load_number(stored, size, true);
            is_clear &= sample == header->transparent[c];
            put_sample(out, x * channels + c, size == 2, sample);
        }
        put_sample(out, x * channels + channels - 1, size == 2, is_clear ? 0 : header->shape.maxval);
    }
}

void png_header_expand(const PngHeader *header, const uint8_t *stored, int64_t width, uint8_t *out) {
    int channels = header->shape.channels;
    if (header->is_looked_up) {
        if (channels == 1) look_up(header, stored, width, out, 1);
        if (channels == 2) look_up(header, stored, width, out, 2);
        if (channels == 3) look_up(header, stored, width, out, 3);
        if (channels == 4) look_up(header, stored, width, out, 4);
    } else if (channels > header->samples) {
        add_alpha(header, stored, width, out);
    } else {
        memcpy(out, stored, (size_t)(width * pixel_bytes(&header->shape)));
        if (header->bits == 16 && !HOST_IS_BIG_ENDIAN) swap_samples(out, width * channels, 2);
    }
}
