/* A GIF's frames, each as it appears on the screen. giflib unpacks the blocks, and the screen is kept here. */
#include <stdlib.h>
#include <string.h>

#include "formats/core/canvas.h"
#include "formats/gif/gif.h"
#include "formats/gif/gif_library.h"

enum { EXTENSION_MARK = '!', FRAME_MARK = ',', TRAILER_MARK = ';' };

typedef struct {
    CanvasDecoder canvas;
    GifFileType *gif;             /* its `Image` describes the current frame */
    GraphicsControlBlock control; /* of the current frame */
    bool has_control;
    int plays;
    int64_t bytes_missing; /* that giflib asked for past the end of the input */
    Shape screen_shape;
    uint8_t *screen, *earlier; /* RGBA; the second is what DISPOSE_PREVIOUS brings back */
    GifPixelType line[UINT16_MAX];
} GifDecoder;

static bool recognise(Input *input) {
    return input_starts_with(input, "GIF8", 4);
}

/* The first missing byte is given as 0. That ends a frame's data, so a file that stops after its last pixel can
 * be read. */
static int read_bytes(GifFileType *gif, GifByteType *to, int size) {
    GifDecoder *decoder = gif->UserData;
    int count = (int)input_read(decoder->canvas.base.input, to, (size_t)size);
    if (count == size) return size;
    decoder->bytes_missing += size - count;
    to[count] = 0;
    return size == 1 && decoder->bytes_missing == 1 ? 1 : count;
}

static Status refuse(const GifDecoder *decoder, int code, Error *error) {
    if (decoder->bytes_missing) return input_truncated(decoder->canvas.base.input, "the GIF data", error);
    if (code == D_GIF_ERR_NOT_ENOUGH_MEM) return FAIL_MEMORY(error);
    bool is_in_pixels =
        code == D_GIF_ERR_IMAGE_DEFECT || code == D_GIF_ERR_EOF_TOO_SOON || code == D_GIF_ERR_READ_FAILED;
    return FAIL(error, "damaged GIF: %s",
                is_in_pixels ? "a frame's data does not hold all its pixels" : "a header is invalid");
}

static Status check(const GifDecoder *decoder, int result, Error *error) {
    return result == GIF_OK ? STATUS_OK : refuse(decoder, decoder->gif->Error, error);
}

static Status read_extension(GifDecoder *decoder, Error *error) {
    int kind = 0;
    GifByteType *block = NULL; /* its size, then its bytes */
    TRY(check(decoder, giflib.DGifGetExtension(decoder->gif, &kind, &block), error));
    if (block && kind == GRAPHICS_EXT_FUNC_CODE)
        decoder->has_control = giflib.DGifExtensionToGCB(block[0], block + 1, &decoder->control) == GIF_OK;
    bool is_loop = block && kind == APPLICATION_EXT_FUNC_CODE && block[0] == GIF_LOOP_NAME_SIZE &&
                   memcmp(block + 1, GIF_LOOP_NAME, GIF_LOOP_NAME_SIZE) == 0;
    while (block) {
        TRY(check(decoder, giflib.DGifGetExtensionNext(decoder->gif, &block), error));
        if (!is_loop || !block || block[0] < GIF_LOOP_BLOCK_SIZE || block[1] != 1) continue;
        int repeats = (int)load_number(block + 2, 2, false);
        decoder->plays = repeats ? repeats + 1 : 0;
    }
    return decoder->bytes_missing ? refuse(decoder, 0, error) : STATUS_OK;
}

/* Reads up to the next frame's pixels. */
static Status find_frame(GifDecoder *decoder, bool *found, Error *error) {
    Decoder *base = &decoder->canvas.base;
    decoder->control = (GraphicsControlBlock){.TransparentColor = NO_TRANSPARENT_COLOR};
    decoder->has_control = *found = false;
    for (int mark; (mark = input_read_byte(base->input)) != FRAME_MARK;) {
        if (mark == TRAILER_MARK) return STATUS_OK;
        if (mark == INPUT_END && (decoder->has_control || !decoder->screen))
            return input_truncated(base->input, "the GIF data", error);
        if (mark == INPUT_END)
            return decoder_warn(base, error, "the GIF lacks its end marker, so it may be truncated");
        if (mark == EXTENSION_MARK)
            TRY(read_extension(decoder, error));
        else if (mark != 0)
            TRY(decoder_warn(base, error, "the GIF has stray bytes between its blocks"));
    }
    *found = true;
    return check(decoder, giflib.DGifGetImageHeader(decoder->gif), error);
}

/* Row `y` of the frame's area on the screen. `width` is how much of it fits there, which may be nothing. */
static uint8_t *screen_row(const GifDecoder *decoder, int y, int64_t *width) {
    const GifImageDesc *frame = &decoder->gif->Image;
    const Shape *screen = &decoder->screen_shape;
    *width = frame->Top + y < screen->height ? clamp64(screen->width - frame->Left, 0, frame->Width) : 0;
    return decoder->screen + (*width ? 4 * ((frame->Top + y) * screen->width + frame->Left) : 0);
}

static Status paint_row(GifDecoder *decoder, const ColorMapObject *palette, int y, Error *error) {
    TRY(check(decoder, giflib.DGifGetLine(decoder->gif, decoder->line, decoder->gif->Image.Width), error));
    int64_t width = 0;
    uint8_t *row = screen_row(decoder, y, &width);
    for (int64_t x = 0; x < width; x++) {
        int index = decoder->line[x];
        if (index == decoder->control.TransparentColor || index >= palette->ColorCount) continue;
        GifColorType color = palette->Colors[index];
        memcpy(row + 4 * x, (uint8_t[]){color.Red, color.Green, color.Blue, 255}, 4);
    }
    return STATUS_OK;
}

static Status paint_frame(GifDecoder *decoder, Error *error) {
    const GifImageDesc *frame = &decoder->gif->Image;
    const ColorMapObject *palette = frame->ColorMap ? frame->ColorMap : decoder->gif->SColorMap;
    if (!palette) return FAIL(error, "damaged GIF: a frame has no palette");
    decoder->canvas.base.metadata.palette_size = palette->ColorCount;
    decoder->canvas.base.stored.is_interlaced = frame->Interlace;
    if (frame->Width == 0 || frame->Height == 0) return FAIL(error, "damaged GIF: a frame has no pixels");
    for (size_t pass = 0; pass < (frame->Interlace ? COUNT_OF(gif_passes) : 1); pass++)
        for (int y = gif_passes[pass].first; y < frame->Height;
             y += frame->Interlace ? gif_passes[pass].step : 1)
            TRY(paint_row(decoder, palette, y, error));
    return STATUS_OK;
}

static Status open_file(GifDecoder *decoder, Error *error) {
    TRY(library_load(&gif_library, error));
    int code = 0;
    decoder->plays = 1;
    decoder->gif = giflib.DGifOpen(decoder, read_bytes, &code);
    if (!decoder->gif) return refuse(decoder, code, error);
    bool found = false;
    TRY(find_frame(decoder, &found, error));
    if (!found) return FAIL(error, "the GIF holds no image");
    /* Browsers widen a screen that is too small for the first frame. */
    const GifImageDesc *first = &decoder->gif->Image;
    decoder->screen_shape = picture_shape(max64(decoder->gif->SWidth, first->Left + first->Width),
                                          max64(decoder->gif->SHeight, first->Top + first->Height), 4, 255);
    return STATUS_OK;
}

static Status open_image(Decoder *base, Error *error) {
    GifDecoder *decoder = (GifDecoder *)base;
    if (!decoder->gif) TRY(open_file(decoder, error));
    TRY(decoder_set_compressed_shape(base, decoder->screen_shape, error));
    size_t size = (size_t)image_bytes(&decoder->screen_shape);
    if (!decoder->screen && !(decoder->screen = calloc(1, size))) return FAIL_MEMORY(error);
    if (decoder->control.DisposalMode == DISPOSE_PREVIOUS) {
        if (!decoder->earlier && !(decoder->earlier = malloc(size))) return FAIL_MEMORY(error);
        memcpy(decoder->earlier, decoder->screen, size);
    }
    TRY(paint_frame(decoder, error));
    bool is_still = base->images_found == 1 && decoder->control.DelayTime == 0 &&
                    input_peek_byte(base->input) == TRAILER_MARK;
    if (!is_still)
        base->metadata.timing = (FrameTiming){true, decoder->control.DelayTime * GIF_TICK_MS, decoder->plays};
    canvas_show_screen(&decoder->canvas, decoder->screen, decoder->earlier ? 2 : 1);
    return STATUS_OK;
}

static Status advance(Decoder *base, bool *found, Error *error) {
    GifDecoder *decoder = (GifDecoder *)base;
    if (decoder->control.DisposalMode == DISPOSE_PREVIOUS)
        memcpy(decoder->screen, decoder->earlier, (size_t)image_bytes(&decoder->screen_shape));
    for (int y = 0; decoder->control.DisposalMode == DISPOSE_BACKGROUND && y < decoder->gif->Image.Height;
         y++) {
        int64_t width = 0;
        uint8_t *row = screen_row(decoder, y, &width);
        memset(row, 0, (size_t)(4 * width));
    }
    return find_frame(decoder, found, error);
}

static void close_decoder(Decoder *base) {
    GifDecoder *decoder = (GifDecoder *)base;
    if (decoder->gif) giflib.DGifCloseFile(decoder->gif, NULL);
    free(decoder->screen);
    free(decoder->earlier);
}

const ReadFormat gif_reader = {
    .name = "gif",
    .state_size = sizeof(GifDecoder),
    .recognise = recognise,
    .advance = advance,
    .open_image = open_image,
    .close = close_decoder,
};
