/* Decodes one file with the kernels and with libjpeg-turbo, and compares. The fuzz target shares it. */
#pragma once

#include <setjmp.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <jpeglib.h>

#include "formats/jpeg/jpeg_split.h"
#include "ops/engine/backend.h"

typedef enum {
    OUTCOME_EQUAL,     /* the library gives the same pixels, and finds no fault in the scan */
    OUTCOME_NOT_SPLIT, /* jpeg_split() left the file to the CPU */
    OUTCOME_DECLINED,  /* the kernels did */
    OUTCOME_WRONG,     /* the error says how */
} Outcome;

/* A stream with its buffers, which keep what earlier files left in them. */
typedef struct {
    const Backend *backend;
    void *stream;
    Buffer in, out, scratch, note;
    JpegDecodeParams params;
    Stage stage;
    int64_t verdict;
} Trial;

static inline Status trial_open(Trial *trial, const Backend *backend, Error *error) {
    Buffer empty = {backend->memory};
    *trial = (Trial){backend, NULL, empty, empty, empty, empty};
    TRY(buffer_reserve(&trial->note, NOTE_BYTES, error));
    return backend->open_stream(&trial->stream, error);
}

/* The next file then gets buffers of its own size, so that a sanitizer sees any access beyond them. */
static inline void trial_free_buffers(Trial *trial) {
    buffer_free(&trial->in);
    buffer_free(&trial->out);
    buffer_free(&trial->scratch);
}

static inline void trial_close(Trial *trial) {
    trial_free_buffers(trial);
    buffer_free(&trial->note);
    trial->backend->close_stream(trial->stream);
}

/* Runs a planned whole-image stage, as the engine would. Its note stays in `trial->verdict`. */
static inline Status trial_run_stage(Trial *trial, Stage *stage, const uint8_t *in, Buffer *out, Error *error) {
    const Backend *backend = trial->backend;
    TRY(buffer_reserve(out, image_bytes(&stage->out), error));
    Band band = {.stage = stage,
                 .in = in,
                 .in_rows = all_rows(&stage->in),
                 .out = out->data,
                 .out_rows = all_rows(&stage->out),
                 .scratch = &trial->scratch,
                 .stream = trial->stream,
                 .note = (int64_t *)trial->note.data};
    TRY(backend->run(backend, &band, error));
    TRY(backend->copy(trial->stream, &trial->verdict, band.note, sizeof trial->verdict, error));
    TRY(backend->wait(trial->stream, error));
    return stage->op->finish(stage, trial->verdict, error);
}

/* Decodes with `trial->params`. The picture stays in `trial->out`. */
static inline Status trial_decode(Trial *trial, const uint8_t *scan, size_t size, Error *error) {
    Stage *stage = &trial->stage;
    *stage = (Stage){
        .op = &jpeg_decode_op, .params = &trial->params, .in = list_shape((int64_t)size, SAMPLE_U8, 255)};
    TRY(jpeg_decode_op.plan(stage, error));
    TRY(buffer_reserve(&trial->in, (int64_t)size, error));
    TRY(trial->backend->copy(trial->stream, trial->in.data, scan, (int64_t)size, error));
    return trial_run_stage(trial, stage, trial->in.data, &trial->out, error);
}

static inline void oracle_escape(j_common_ptr jpeg) {
    longjmp(*(jmp_buf *)jpeg->client_data, 1);
}

static inline void oracle_stay_quiet(j_common_ptr jpeg) {}

static inline Status oracle_compare(j_decompress_ptr jpeg, const uint8_t *file, size_t size, int eighths,
                                    const Shape *shape, const uint8_t *pixels, Error *error) {
    if (setjmp(*(jmp_buf *)jpeg->client_data) != 0) return FAIL(error, "decoded, but the library fails");
    jpeg_create_decompress(jpeg);
    jpeg_mem_src(jpeg, file, size);
    jpeg_read_header(jpeg, TRUE);
    jpeg->scale_num = (unsigned)eighths;
    jpeg->scale_denom = 8;
    jpeg_start_decompress(jpeg);
    jpeg->err->num_warnings = 0; /* both decoders read the header with the library */
    if (jpeg->output_width != shape->width || jpeg->output_height != shape->height ||
        jpeg->output_components != shape->channels)
        return FAIL(error, "the shape differs");
    JSAMPARRAY row = jpeg->mem->alloc_sarray((j_common_ptr)jpeg, JPOOL_IMAGE, (JDIMENSION)row_bytes(shape), 1);
    for (int y = 0; y < shape->height; y++) {
        jpeg_read_scanlines(jpeg, row, 1);
        if (memcmp(*row, pixels + y * row_bytes(shape), (size_t)row_bytes(shape)) != 0)
            return FAIL(error, "row %d differs", y);
    }
    jpeg_finish_decompress(jpeg);
    return jpeg->err->num_warnings == 0 ? STATUS_OK : FAIL(error, "decoded, but the library warns");
}

static inline Status check_pixels(const uint8_t *file, size_t size, int eighths, const Shape *shape,
                                  const uint8_t *pixels, Error *error) {
    jmp_buf escape;
    struct jpeg_error_mgr errors;
    struct jpeg_decompress_struct jpeg = {.err = jpeg_std_error(&errors), .client_data = &escape};
    errors.error_exit = oracle_escape;
    errors.output_message = oracle_stay_quiet;
    Status status = oracle_compare(&jpeg, file, size, eighths, shape, pixels, error);
    jpeg_destroy_decompress(&jpeg);
    return status;
}

static inline Status trial_check_pixels(Trial *trial, const uint8_t *file, size_t size, int eighths,
                                        Error *error) {
    const Shape *shape = &trial->stage.out;
    uint8_t *pixels = malloc((size_t)image_bytes(shape));
    if (!pixels) return FAIL_MEMORY(error);
    Status status = trial->backend->copy(trial->stream, pixels, trial->out.data, image_bytes(shape), error);
    if (status == STATUS_OK) status = trial->backend->wait(trial->stream, error);
    if (status == STATUS_OK) status = check_pixels(file, size, eighths, shape, pixels, error);
    free(pixels);
    return status;
}

static inline Outcome trial_run(Trial *trial, const uint8_t *file, size_t size, int eighths, Error *error) {
    size_t scan_at = 0;
    *error = (Error){.cause = "not split"};
    if (!jpeg_split(file, size, size, eighths, &trial->params, &scan_at)) return OUTCOME_NOT_SPLIT;
    if (trial_decode(trial, file + scan_at, size - scan_at, error) != STATUS_OK)
        return error->fault == FAULT_DECLINED ? OUTCOME_DECLINED : OUTCOME_WRONG;
    return trial_check_pixels(trial, file, size, eighths, error) == STATUS_OK ? OUTCOME_EQUAL : OUTCOME_WRONG;
}
