/* Times the card's JPEG codec on one colour file: time-jpeg FILE. Prints "WORK MILLISECONDS" lines. As in
 * nvjpeg.cu, files start and end in pinned memory, and pixels stay on the card. */
#include "cuda/backend.h"
#include "formats/core/encoder.h"
#include "formats/jpeg/jpeg.h"
#include "ops/core/clock.h"
#include "ops/core/pool.h"
#include "tests/sweeps/jpeg_decode/trial.h"

enum { THREADS = 16, MAX_FILE_BYTES = 32 << 20, TIMED_MS = 100 };

/* A thread that does the same work over and over. */
typedef struct {
    Trial trial;
    int64_t done;
} Repeater;

typedef struct {
    Buffer file, result;
    size_t size;
    int eighths;
    Step encoding;
    Buffer scan; /* the encoder's, on the card */
    Repeater repeaters[THREADS];
    double deadline;
} Timing;

static Error error;

static void check(Status status) {
    if (status == STATUS_OK) return;
    fprintf(stderr, "time-jpeg: %s\n", error.cause);
    exit(1);
}

static void decode(void *context, int thread) {
    Timing *timing = context;
    Repeater *own = &timing->repeaters[thread];
    for (own->done = 0; own->done == 0 || clock_ms() < timing->deadline; own->done++) {
        size_t at = 0;
        if (!jpeg_split(timing->file.data, timing->size, timing->size, timing->eighths, &own->trial.params,
                        &at))
            check(FAIL(&error, "the card does not take this kind of file"));
        check(trial_decode(&own->trial, timing->file.data + at, timing->size - at, &error));
    }
}

/* Takes the picture that the thread decoded last. */
static void encode(void *context, int thread) {
    Timing *timing = context;
    Repeater *own = &timing->repeaters[thread];
    Trial *trial = &own->trial;
    const Backend *backend = trial->backend;
    for (own->done = 0; own->done == 0 || clock_ms() < timing->deadline; own->done++) {
        Stage stage = {
            .op = timing->encoding.op, .params = (void *)timing->encoding.params, .in = trial->stage.out};
        check(stage.op->plan(&stage, &error));
        check(trial_run_stage(trial, &stage, trial->out.data, &timing->scan, &error));
        check(backend->copy(trial->stream, timing->result.data, timing->scan.data, stage.out.height, &error));
        check(backend->wait(trial->stream, &error));
    }
}

/* The clock starts once every thread has done the work once. */
static void measure(Timing *timing, const char *name, int threads, PoolTask work) {
    timing->deadline = 0;
    pool_run(threads, work, timing);
    double start = clock_ms(), done = 0;
    timing->deadline = start + TIMED_MS;
    pool_run(threads, work, timing);
    for (int i = 0; i < threads; i++)
        done += (double)timing->repeaters[i].done;
    printf("%s %.4f\n", name, (clock_ms() - start) / done);
}

static void measure_decoding(Timing *timing, int eighths, const char *alone, const char *batch) {
    timing->eighths = eighths;
    measure(timing, alone, 1, decode);
    measure(timing, batch, THREADS, decode);
    check(trial_check_pixels(&timing->repeaters[0].trial, timing->file.data, timing->size, eighths, &error));
}

/* With the default options: quality 90 and full chroma. */
static void measure_encoding(Timing *timing) {
    Encoder *encoder = NULL;
    DeviceEncoding encoding;
    check(encoder_open(&jpeg_writer, NULL, &(FormatOptions){0}, &encoder, &error));
    if (!jpeg_writer.offer_to_device(encoder, &timing->repeaters[0].trial.stage.out, &encoding))
        check(FAIL(&error, "the card does not take this picture"));
    timing->encoding = encoding.step;
    measure(timing, "encode-alone", 1, encode);
    encoder_close(encoder);
}

int main(int argc, char **argv) {
    static Backend backend;
    static Timing timing;
    FILE *input = argc == 2 ? fopen(argv[1], "rb") : NULL;
    if (!input) check(FAIL(&error, "give the path of a JPEG file"));
    check(cuda_open_backend(&backend, &error));
    timing.file.memory = timing.result.memory = backend.staging;
    timing.scan.memory = backend.memory;
    check(buffer_reserve(&timing.file, MAX_FILE_BYTES, &error));
    check(buffer_reserve(&timing.result, MAX_FILE_BYTES, &error));
    timing.size = fread(timing.file.data, 1, MAX_FILE_BYTES, input);
    for (int i = 0; i < THREADS; i++)
        check(trial_open(&timing.repeaters[i].trial, &backend, &error));
    measure_decoding(&timing, 4, "half-alone", "half-batch");
    measure_decoding(&timing, 8, "decode-alone", "decode-batch");
    measure_encoding(&timing);
    return fclose(input) != 0;
}
