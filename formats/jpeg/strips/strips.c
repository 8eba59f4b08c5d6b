/* Threads decode a wave of strips side by side, and rows are handed out from it until the next is needed. */
#include "formats/jpeg/strips/strips.h"

#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "formats/jpeg/strips/marks.h"
#include "formats/jpeg/strips/strip.h"
#include "ops/core/pool.h"

struct JpegStrips {
    JpegStream stream;
    Shape shape;
    int threads;
    JpegStrip whole; /* all that a single thread needs */

    JpegMarks marks;
    int64_t mcu_height;  /* in rows of pixels */
    int64_t lag;         /* the rows by which a strip starts below its first MCU */
    int64_t wave_height; /* in rows of MCUs */
    Buffer held;         /* a wave's pixels, unless the caller takes the whole picture at once */

    RowRange wave; /* the current one's rows of MCUs */
    uint8_t *wave_pixels;
    _Atomic int64_t next_strip;
    _Atomic bool is_irregular;
};

/* Where chroma is interpolated downwards, the top row of an MCU needs the MCU above. So a strip leaves its
 * first pair of rows to the strip before it, which decodes one more row of MCUs. */
static int64_t lag_of(const JpegDecodeParams *params) {
    const JpegDecodeComponent *luma = &params->components[0],
                              *chroma = &params->components[params->channels - 1];
    return luma->side > 1 && luma->down * luma->side > chroma->down * chroma->side ? 2 : 0;
}

/* The first row of pixels that a strip gives if it starts at this row of MCUs. */
static int64_t first_row(const JpegStrips *strips, int64_t mcu_row) {
    return mcu_row == 0 ? 0 : min64(mcu_row * strips->mcu_height + strips->lag, strips->shape.height);
}

static bool decode_strip(const JpegStrips *strips, RowRange mcu_rows) {
    int64_t first = first_row(strips, mcu_rows.first), count = first_row(strips, mcu_rows.end) - first;
    if (count == 0) return true;
    const JpegStream *stream = &strips->stream;
    int64_t stride = row_bytes(&strips->shape);
    uint8_t *pixels = strips->wave_pixels + (first - first_row(strips, strips->wave.first)) * stride;
    JpegCursor start = jpeg_find_mcu(&strips->marks, stream, mcu_rows.first * stream->params.mcus_across);
    JpegStrip strip;
    bool is_regular = jpeg_strip_open(&strip, stream, start) &&
                      jpeg_strip_read(&strip, first - mcu_rows.first * strips->mcu_height, pixels, 0) &&
                      jpeg_strip_read(&strip, count, pixels, stride);
    jpeg_strip_close(&strip);
    return is_regular;
}

/* Many strips share out uneven work better, but those that overlap must be tall. */
static int64_t strips_in_wave(const JpegStrips *strips) {
    int64_t least_height = strips->lag > 0 ? 16 : 2;
    return strips->threads * clamp64(row_count(strips->wave) / (strips->threads * least_height), 1, 4);
}

static void decode_strips(void *context, int thread) {
    JpegStrips *strips = context;
    int64_t first = strips->wave.first, height = row_count(strips->wave), count = strips_in_wave(strips);
    for (int64_t i; (i = strips->next_strip++) < count;)
        if (!decode_strip(strips, (RowRange){first + i * height / count, first + (i + 1) * height / count}))
            strips->is_irregular = true;
}

static bool decode_wave(JpegStrips *strips, int64_t height, uint8_t *pixels) {
    int64_t first = strips->wave.end;
    strips->wave = (RowRange){first, min64(first + height, strips->stream.params.mcus_down)};
    strips->wave_pixels = pixels;
    strips->next_strip = 0;
    pool_run(strips->threads, decode_strips, strips);
    return !strips->is_irregular;
}

static bool hold_next_wave(JpegStrips *strips) {
    Error unread;
    int64_t size = first_row(strips, strips->wave_height) * row_bytes(&strips->shape);
    return buffer_reserve(&strips->held, size, &unread) == STATUS_OK &&
           decode_wave(strips, strips->wave_height, strips->held.data);
}

static void plan_waves(JpegStrips *strips, int64_t bytes_a_thread) {
    const JpegDecodeParams *params = &strips->stream.params;
    strips->mcu_height = (int64_t)params->components[0].down * params->components[0].side;
    strips->lag = lag_of(params);
    int64_t tallest =
        strips->threads * ceil_div(bytes_a_thread, strips->mcu_height * row_bytes(&strips->shape));
    strips->wave_height = ceil_div(params->mcus_down, ceil_div(params->mcus_down, tallest));
    strips->held.memory = &host_memory;
}

JpegStrips *jpeg_strips_open(const JpegDecodeParams *params, RowReader *scan, int threads,
                             int64_t bytes_a_thread) {
    JpegStrips *strips = calloc(1, sizeof *strips);
    if (!strips) return NULL;
    strips->shape =
        picture_shape(params->components[0].width, params->components[0].height, params->channels, 255);
    strips->threads = (int)min64(threads, params->mcus_down);
    bool is_open = jpeg_stream_open(&strips->stream, params, scan);
    if (is_open && strips->threads > 1 && !jpeg_lay_marks(&strips->marks, &strips->stream, strips->threads))
        strips->threads = 1;
    if (is_open) plan_waves(strips, bytes_a_thread);
    if (is_open && (strips->threads > 1 || jpeg_strip_open(&strips->whole, &strips->stream, (JpegCursor){0})))
        return strips;
    jpeg_strips_close(strips);
    return NULL;
}

bool jpeg_strips_read(JpegStrips *strips, RowRange rows, uint8_t *pixels) {
    int64_t stride = row_bytes(&strips->shape);
    if (strips->threads == 1) return jpeg_strip_read(&strips->whole, row_count(rows), pixels, stride);
    if (row_count(rows) == strips->shape.height)
        return decode_wave(strips, strips->stream.params.mcus_down, pixels);
    for (int64_t y = rows.first; y < rows.end;) {
        if (y == first_row(strips, strips->wave.end) && !hold_next_wave(strips)) return false;
        int64_t count = min64(rows.end, first_row(strips, strips->wave.end)) - y;
        memcpy(pixels + (y - rows.first) * stride,
               strips->wave_pixels + (y - first_row(strips, strips->wave.first)) * stride,
               (size_t)(count * stride));
        y += count;
    }
    return true;
}

void jpeg_strips_close(JpegStrips *strips) {
    if (!strips) return;
    jpeg_strip_close(&strips->whole);
    jpeg_stream_close(&strips->stream);
    free(strips->marks.cursors);
    buffer_free(&strips->held);
    free(strips);
}
