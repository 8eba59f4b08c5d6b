/* Each image is held until the next has come, because a frame's header says whether to wipe it afterwards. */
#include <stdlib.h>
#include <string.h>

#include "formats/core/animation.h"
#include "formats/core/gather.h"
#include "formats/gif/gif.h"
#include "formats/gif/gif_frame.h"
#include "formats/gif/gif_library.h"
#include "formats/io/byte_order.h"

typedef struct {
    int64_t colors;
    PaletteMethod method;
    bool interlace;
    AnimationParams animation;
} GifParams;

static const Option options[] = {
    PALETTE_OPTIONS(GifParams, "use at most this many colours (default 256)"),
    {"interlace", .offset = offsetof(GifParams, interlace), .help = "a file that sharpens as it loads"},
    ANIMATION_OPTIONS(GifParams),
    {0},
};

typedef struct {
    GatherEncoder gather;
    GifFileType *gif;
    Bytes unwritten; /* what giflib has made since the last frame */
    Size size;
    uint8_t *screen;         /* the image that the frames so far show; NULL if the screen is clear */
    uint8_t *held;           /* the image that is to be written next */
    FrameTiming timing;      /* of `held` */
    int64_t frames, owed_ms; /* written so far, and what rounding has left out of their delays */
} GifEncoder;

static int append(GifFileType *gif, const GifByteType *data, int size) {
    Bytes *bytes = gif->UserData;
    bytes_append(bytes, data, (size_t)size);
    return bytes->out_of_memory ? 0 : size;
}

static bool put_loop(GifFileType *gif, int plays) {
    uint8_t block[GIF_LOOP_BLOCK_SIZE] = {1};
    store_number(block + 1, 2, false, (uint32_t)max64(plays - 1, 0));
    return giflib.EGifPutExtensionLeader(gif, APPLICATION_EXT_FUNC_CODE) &&
           giflib.EGifPutExtensionBlock(gif, GIF_LOOP_NAME_SIZE, GIF_LOOP_NAME) &&
           giflib.EGifPutExtensionBlock(gif, sizeof block, block) && giflib.EGifPutExtensionTrailer(gif);
}

/* Browsers show a frame of one tick for ten, so a delay that was longer than one gets at least two. */
static int next_delay(GifEncoder *encoder) {
    int wanted = encoder->timing.delay_ms;
    int64_t ticks = (wanted + (wanted > GIF_TICK_MS ? encoder->owed_ms : 0) + GIF_TICK_MS / 2) / GIF_TICK_MS;
    ticks = clamp64(ticks, wanted > GIF_TICK_MS ? 2 : 0, UINT16_MAX);
    encoder->owed_ms =
        clamp64(encoder->owed_ms + wanted - ticks * GIF_TICK_MS, -GIF_TICK_MS / 2, GIF_TICK_MS / 2 - 1);
    return (int)ticks;
}

static bool put_control(GifEncoder *encoder, const GifFrame *frame, bool is_animated, bool wipe) {
    GraphicsControlBlock control = {.TransparentColor = frame->clear_index};
    if (is_animated) {
        control.DisposalMode = wipe ? DISPOSE_BACKGROUND : DISPOSE_DO_NOT;
        control.DelayTime = next_delay(encoder);
    }
    GifByteType block[4];
    return (!is_animated && frame->clear_index < 0) ||
           giflib.EGifPutExtension(encoder->gif, GRAPHICS_EXT_FUNC_CODE,
                                   (int)giflib.EGifGCBToExtension(&control, block), block);
}

/* The first frame's palette is the file's. It returns false if memory runs out. */
static bool put_frame(GifEncoder *encoder, const GifFrame *frame, bool is_animated, bool wipe) {
    GifFileType *gif = encoder->gif;
    GifColorType colors[MAX_PALETTE_COLORS] = {0};
    for (int i = 0; i < frame->palette.count; i++)
        memcpy(&colors[i], frame->palette.colors[i], sizeof *colors);
    int bits = giflib.GifBitSize(frame->palette.count), width = (int)frame->area.size.width;
    ColorMapObject map = {.ColorCount = 1 << bits, .BitsPerPixel = bits, .Colors = colors};
    bool interlace = ((const GifParams *)encoder->gather.base.params)->interlace;
    bool is_first = encoder->frames++ == 0, done = true;
    if (is_first) {
        giflib.EGifSetGifVersion(gif, true);
        done = giflib.EGifPutScreenDesc(gif, (int)encoder->size.width, (int)encoder->size.height, 8,
                                        (int)max64(frame->clear_index, 0), &map) &&
               (!is_animated || encoder->timing.plays == 1 || put_loop(gif, encoder->timing.plays));
    }
    done = done && put_control(encoder, frame, is_animated, wipe) &&
           giflib.EGifPutImageDesc(gif, (int)frame->area.at.x, (int)frame->area.at.y, width,
                                   (int)frame->area.size.height, interlace, is_first ? NULL : &map);
    for (size_t pass = 0; pass < (interlace ? COUNT_OF(gif_passes) : 1); pass++)
        for (int64_t y = gif_passes[pass].first; done && y < frame->area.size.height;
             y += interlace ? gif_passes[pass].step : 1)
            done = giflib.EGifPutLine(gif, frame->indices + y * width, width);
    return done;
}

/* Writes the held image, and holds `next`, which it takes over; that is NULL after the last. */
static Status write_held(GifEncoder *encoder, uint8_t *next, Error *error) {
    Encoder *base = &encoder->gather.base;
    const GifParams *params = base->params;
    bool wipe = next && needs_wipe(&base->shape, encoder->held, next);
    const uint8_t *screen = params->animation.whole_frames ? NULL : encoder->screen;
    GifFrame frame = {.area = screen && !wipe ? changed_area(&base->shape, screen, encoder->held)
                                              : (Rectangle){encoder->size}};
    Status status = make_frame(&base->shape, screen, encoder->held, params->method, &frame, error);
    /* Some viewers wipe to the background colour unless the frame has a clear one. */
    if (wipe && frame.clear_index < 0 && frame.palette.count < MAX_PALETTE_COLORS)
        frame.clear_index = frame.palette.count++;
    if (status == STATUS_OK && !put_frame(encoder, &frame, base->images_begun > 1, wipe))
        status = FAIL_MEMORY(error);
    free(frame.indices);
    free(encoder->screen);
    if (wipe) free(encoder->held);
    encoder->screen = wipe ? NULL : encoder->held;
    encoder->held = next;
    return status == STATUS_OK ? output_write_and_free(base->output, &encoder->unwritten, error) : status;
}

static Status take_image(GatherEncoder *gather, Error *error) {
    GifEncoder *encoder = (GifEncoder *)gather;
    const GifParams *params = gather->base.params;
    make_opaque_or_clear(&gather->base.shape, gather->pixels);
    if (params->colors < MAX_PALETTE_COLORS)
        TRY(reduce_colors(&gather->base.shape, gather->pixels, (int)params->colors, params->method, error));
    uint8_t *pixels = gather->pixels;
    gather->pixels = NULL;
    if (encoder->held)
        TRY(write_held(encoder, pixels, error));
    else
        encoder->held = pixels;
    encoder->timing = frame_timing(&gather->base, &params->animation);
    return STATUS_OK;
}

static Status begin_image(Encoder *base, Error *error) {
    GifEncoder *encoder = (GifEncoder *)base;
    TRY(check_frame_size(base, &encoder->size, error));
    TRY(library_load(&gif_library, error));
    if (!encoder->gif && !(encoder->gif = giflib.EGifOpen(&encoder->unwritten, append, NULL)))
        return FAIL_MEMORY(error);
    return gather_image(&encoder->gather, take_image, error);
}

static Status finish(Encoder *base, Error *error) {
    GifEncoder *encoder = (GifEncoder *)base;
    if (!encoder->held) return STATUS_OK;
    TRY(write_held(encoder, NULL, error));
    giflib.EGifCloseFile(encoder->gif, NULL);
    encoder->gif = NULL;
    return output_write_and_free(base->output, &encoder->unwritten, error);
}

static void close_encoder(Encoder *base) {
    GifEncoder *encoder = (GifEncoder *)base;
    if (encoder->gif) giflib.EGifCloseFile(encoder->gif, NULL);
    bytes_free(&encoder->unwritten);
    free(encoder->screen);
    free(encoder->held);
    gather_close(base);
}

const WriteFormat gif_writer = {
    .name = "gif",
    .state_size = sizeof(GifEncoder),
    .holds_many = true,
    .is_srgb = true,
    .max_side = UINT16_MAX,
    .fit = fit_rgba8,
    .options = options,
    .params_size = sizeof(GifParams),
    .defaults = &(const GifParams){.colors = MAX_PALETTE_COLORS, .animation = ANIMATION_DEFAULTS},
    .begin_image = begin_image,
    .finish = finish,
    .close = close_encoder,
};
