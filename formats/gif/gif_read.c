/* A GIF's frames, each as it appears on the screen. stb's own animation code reads out of bounds on some
 * disposals, so it is given one frame at a time as a GIF of its own, and the screen is kept here. */
#include <stdlib.h>
#include <string.h>

#include "formats/io/byte_order.h"
#include "formats/stb/stb.h"

enum { HEADER_SIZE = 13, SCREEN_FLAGS_AT = 10, DESCRIPTOR_SIZE = 10, CONTROL_SIZE = 8 };
enum { EXTENSION = 0x21, IMAGE = 0x2c, TRAILER = 0x3b, GRAPHIC_CONTROL = 0xf9 };
enum { DISPOSE_CLEAR = 2, DISPOSE_RESTORE = 3 };

typedef struct {
    int64_t control_at; /* 0 for none */
    int64_t start, end, x, y, width, height;
    int disposal;
} Frame;

typedef struct {
    Decoder base;
    FileView file;
    Shape screen_shape;
    uint8_t *screen, *earlier; /* RGBA; the second is what DISPOSE_RESTORE brings back */
    Frame frame;
    bool transparent; /* once a frame is, the rest keep the channel too */
} GifDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "GIF8", 4);
}

static int64_t palette_size(uint8_t flags) {
    return flags & 0x80 ? 6 << (flags & 7) : 0;
}

/* Past the file's size if the blocks are cut off. */
static int64_t after_blocks(FileView file, int64_t at) {
    while (at < file.size && file.data[at] != 0)
        at += 1 + file.data[at];
    return at + 1;
}

/* Finds the next frame from `at`; its `start` is 0 at the trailer. */
static Status find_frame(const GifDecoder *decoder, int64_t at, Frame *frame, Error *error) {
    FileView file = decoder->file;
    *frame = (Frame){0};
    for (; at + 2 < file.size && (file.data[at] == EXTENSION || file.data[at] == 0);
         at = file.data[at] ? after_blocks(file, at + 2) : at + 1)
        if (file.data[at] && file.data[at + 1] == GRAPHIC_CONTROL && file.data[at + 2] == 4)
            frame->control_at = at;
    if (at < file.size && file.data[at] == TRAILER) return STATUS_OK;
    if (at + DESCRIPTOR_SIZE > file.size) return input_truncated(decoder->base.input, "the GIF data", error);
    const uint8_t *descriptor = file.data + at;
    if (descriptor[0] != IMAGE) return FAIL(error, "damaged GIF: unknown block 0x%02x", descriptor[0]);
    frame->start = at;
    frame->end = after_blocks(file, at + DESCRIPTOR_SIZE + palette_size(descriptor[9]) + 1);
    frame->x = load_number(descriptor + 1, 2, false);
    frame->y = load_number(descriptor + 3, 2, false);
    frame->width = load_number(descriptor + 5, 2, false);
    frame->height = load_number(descriptor + 7, 2, false);
    frame->disposal = frame->control_at ? file.data[frame->control_at + 3] >> 2 & 7 : 0;
    return frame->end <= file.size ? STATUS_OK : input_truncated(decoder->base.input, "the GIF data", error);
}

static Status decode_frame(GifDecoder *decoder, uint8_t **pixels, Error *error) {
    const Frame *frame = &decoder->frame;
    const uint8_t *data = decoder->file.data;
    Shape shape = picture_shape(frame->width, frame->height, 4, 255);
    TRY(stb_set_shape(&decoder->base, shape, error));
    Bytes file = {0};
    bytes_append(&file, "GIF89a", 6);
    bytes_append(&file, data + frame->start + 5, 4);
    bytes_append(&file, (uint8_t[]){data[SCREEN_FLAGS_AT], 0, 0}, 3);
    bytes_append(&file, data + HEADER_SIZE, (size_t)palette_size(data[SCREEN_FLAGS_AT]));
    if (frame->control_at)
        bytes_append(&file, data + frame->control_at, CONTROL_SIZE - 1), bytes_append(&file, "", 1);
    bytes_append(&file, (uint8_t[]){IMAGE, 0, 0, 0, 0}, 5);
    bytes_append(&file, data + frame->start + 5, (size_t)(frame->end - frame->start - 5));
    bytes_append(&file, (uint8_t[]){TRAILER}, 1);
    return stb_decode_built(&file, &shape, pixels, error);
}

/* Draws the frame's opaque pixels, or clears its area if there are none to draw. */
static void paint(GifDecoder *decoder, const uint8_t *pixels) {
    const Frame *frame = &decoder->frame;
    const Shape *screen = &decoder->screen_shape;
    for (int64_t y = 0; y < min64(frame->height, screen->height - frame->y); y++) {
        for (int64_t x = 0; x < min64(frame->width, screen->width - frame->x); x++) {
            uint8_t *to = decoder->screen + 4 * ((frame->y + y) * screen->width + frame->x + x);
            const uint8_t *from = pixels ? pixels + 4 * (y * frame->width + x) : (const uint8_t *)"\0\0\0";
            if (!pixels || from[3] != 0) memcpy(to, from, 4);
        }
    }
}

static Status copy_screen(Decoder *base, Error *error) {
    const uint8_t *screen = ((GifDecoder *)base)->screen;
    const Shape *shape = &base->rows.shape;
    TRY(decoder_allocate_whole(base, error));
    for (int64_t i = 0; i < shape->width * shape->height; i++)
        for (int c = 0; c < shape->channels; c++)
            base->whole[i * shape->channels + c] = screen[4 * i + c];
    return STATUS_OK;
}

static Status open_file(GifDecoder *decoder, Error *error) {
    TRY(view_whole_input(decoder->base.input, &decoder->file, error));
    const uint8_t *data = decoder->file.data;
    if (decoder->file.size < HEADER_SIZE) return input_truncated(decoder->base.input, "the GIF header", error);
    const Frame *first = &decoder->frame;
    TRY(find_frame(decoder, HEADER_SIZE + palette_size(data[SCREEN_FLAGS_AT]), &decoder->frame, error));
    if (!first->start) return FAIL(error, "the GIF holds no image");
    /* Browsers widen a screen that is too small for the first frame. */
    decoder->screen_shape =
        picture_shape(max64(load_number(data + 6, 2, false), first->x + first->width),
                      max64(load_number(data + 8, 2, false), first->y + first->height), 4, 255);
    TRY(stb_set_shape(&decoder->base, decoder->screen_shape, error));
    decoder->screen = calloc(2, (size_t)image_bytes(&decoder->screen_shape));
    if (!decoder->screen) return FAIL_MEMORY(error);
    decoder->earlier = decoder->screen + image_bytes(&decoder->screen_shape);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    GifDecoder *decoder = (GifDecoder *)base;
    if (!decoder->screen) TRY(open_file(decoder, error));
    int64_t size = image_bytes(&decoder->screen_shape);
    uint8_t *pixels = NULL;
    TRY(decode_frame(decoder, &pixels, error));
    if (decoder->frame.disposal == DISPOSE_RESTORE) memcpy(decoder->earlier, decoder->screen, (size_t)size);
    paint(decoder, pixels);
    free(pixels);
    for (int64_t i = 3; i < size && !decoder->transparent; i += 4)
        decoder->transparent = decoder->screen[i] == 0;
    base->rows.shape = decoder->screen_shape;
    base->rows.shape.channels = decoder->transparent ? 4 : 3;
    decoder_read_whole(base, copy_screen);
    return STATUS_OK;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    GifDecoder *decoder = (GifDecoder *)base;
    if (decoder->frame.disposal == DISPOSE_CLEAR) paint(decoder, NULL);
    if (decoder->frame.disposal == DISPOSE_RESTORE)
        memcpy(decoder->screen, decoder->earlier, (size_t)image_bytes(&decoder->screen_shape));
    TRY(find_frame(decoder, decoder->frame.end, &decoder->frame, error));
    *found = decoder->frame.start != 0;
    return STATUS_OK;
}

static void close_decoder(Decoder *base) {
    free(((GifDecoder *)base)->screen);
}

const ReadFormat gif_reader = {
    .name = "gif",
    .state_size = sizeof(GifDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
