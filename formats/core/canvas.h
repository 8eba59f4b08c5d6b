/* For formats whose library draws a whole image into memory. Rows are copied from there, without the channels
 * that the image does not have. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/io/byte_order.h"

/* Such a format's own state starts with this. */
typedef struct CanvasDecoder CanvasDecoder;
struct CanvasDecoder {
    Decoder base;
    const uint8_t *pixels; /* borrowed; their samples are of the image's type */
    int64_t stride;        /* bytes from one row to the next */
    int channels;          /* of `pixels`: at least the image's */
    Status (*draw)(CanvasDecoder *decoder, Error *error);
    bool has_shown_transparency;
};

/* For libraries that want a file in one piece: the rest of the input, which lasts as long as the input. */
Status canvas_view_file(CanvasDecoder *decoder, FileView *file, Error *error);

/* Once the shape is set: has the first read call `draw`, which sets `pixels`, `stride` and `channels`, so that
 * a command that wants only the header decodes nothing. Drawing holds `copies` times the image's size. */
void canvas_draw_later(CanvasDecoder *decoder, Status (*draw)(CanvasDecoder *decoder, Error *error),
                       int copies);

/* For a frame of an animation, once its shape is set: makes the 8-bit RGBA `screen` the current image. Frames
 * are RGB up to the first that shows transparency, and RGBA from there on. */
void canvas_show_screen(CanvasDecoder *decoder, const uint8_t *screen, int copies);

/* Keeps a block of EXIF data as the image's, and takes its orientation and resolution. The containers put
 * various labels before the TIFF header, which are left out. */
void canvas_take_exif(Metadata *metadata, const uint8_t *data, size_t size);
