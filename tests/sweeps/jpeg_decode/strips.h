/* Decodes one file with the CPU's strips and with libjpeg-turbo, and compares. The fuzz target shares it. */
#pragma once

#include "formats/jpeg/strips/strips.h"
#include "ops/engine/memory_rows.h"
#include "tests/sweeps/jpeg_decode/trial.h"

/* `choice` picks the number of threads, the size of waves and that of reads. */
static inline Outcome run_strips(const uint8_t *file, size_t size, int eighths, int64_t choice, Error *error) {
    JpegDecodeParams params;
    size_t scan_at = 0;
    *error = (Error){.cause = "not split"};
    if (!jpeg_split(file, size, size, eighths, &params, &scan_at)) return OUTCOME_NOT_SPLIT;
    Shape shape = picture_shape(params.components[0].width, params.components[0].height, params.channels, 255);
    MemoryReader scan = memory_reader(list_shape((int64_t)(size - scan_at), SAMPLE_U8, 255), file + scan_at);
    JpegStrips *strips = jpeg_strips_open(&params, &scan.rows, 1 + (int)(choice % 4), 1 << choice % 19);
    uint8_t *pixels = malloc((size_t)image_bytes(&shape));
    bool is_decoded = strips && pixels;
    int64_t step = choice % 3 == 0 ? shape.height : 1 + choice % 23;
    for (int64_t y = 0; is_decoded && y < shape.height; y += step)
        is_decoded = jpeg_strips_read(strips, (RowRange){y, min64(y + step, shape.height)},
                                      pixels + y * row_bytes(&shape));
    error_set(error, "declined");
    bool is_equal = is_decoded && check_pixels(file, size, eighths, &shape, pixels, error) == STATUS_OK;
    jpeg_strips_close(strips);
    free(pixels);
    return is_equal ? OUTCOME_EQUAL : is_decoded ? OUTCOME_WRONG : OUTCOME_DECLINED;
}
