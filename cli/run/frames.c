#include "cli/run/frames.h"

#include "cli/run/planning.h"
#include "ops/core/clock.h"
#include "ops/core/pool.h"
#include "ops/engine/memory_rows.h"
#include "ops/engine/turns.h"

/* A larger frame is not held whole: it goes through in bands, by itself. */
enum { LANES = 3, LARGEST_HELD = 128 << 20 };

typedef struct {
    Runner *runner;
    Decoder *decoder;
    Destination *out;
    pthread_mutex_t reading; /* over the decoder and the next two */
    int64_t next_frame;
    bool at_end;
    pthread_mutex_t working; /* over the runner */
    Turns turns;             /* to write */
} Stream;

/* Carries every third frame or so, and keeps its plan and buffers from one to the next. */
typedef struct {
    Stream *stream;
    int64_t frame;
    Plan plan;
    bool plan_is_good; /* for another frame of this shape and orientation */
    Shape shape;
    Metadata metadata;
    Buffer in, out;
    Executor mover;
    double read_ms, write_ms;
    Error error;
} Lane;

static Status move_rows(Lane *lane, RowReader *from, RowWriter *to, double *ms) {
    double start = clock_ms();
    Status status = executor_run(&lane->mover, &(Plan){.shape = from->shape}, from, to, &lane->error);
    *ms += clock_ms() - start;
    return status;
}

static Status plan_frame(Lane *lane) {
    Stream *stream = lane->stream;
    Decoder *decoder = stream->decoder;
    if (!lane->plan_is_good || !same_shape(&lane->shape, &decoder->rows.shape) ||
        !metadata_equal(&lane->metadata, &decoder->metadata)) {
        plan_free(&lane->plan);
        TRY(plan_image(stream->runner->command, decoder, stream->out->format, &lane->plan, &lane->error));
        lane->plan_is_good = plan_can_run_again(&lane->plan);
    }
    lane->shape = decoder->rows.shape;
    return metadata_copy(&lane->metadata, &decoder->metadata, &lane->error);
}

static Status read_frame(Lane *lane, bool *is_held) {
    Stream *stream = lane->stream;
    bool found = stream->next_frame == 0;
    lane->frame = stream->next_frame++;
    if (!found) TRY(decoder_next_image(stream->decoder, &found, &lane->error));
    stream->at_end = !found;
    if (!found) return STATUS_OK;
    TRY(plan_frame(lane));
    if (max64(image_bytes(&lane->shape), image_bytes(&lane->plan.shape)) > LARGEST_HELD) {
        if (!turns_wait(&stream->turns, lane->frame)) return STATUS_OK;
        TRY(run_image(stream->runner, NULL, stream->decoder, stream->out, &lane->error));
        turns_pass(&stream->turns);
        return STATUS_OK;
    }
    MemoryWriter writer = memory_writer(&lane->in);
    *is_held = true;
    return move_rows(lane, &stream->decoder->rows, &writer.rows, &lane->read_ms);
}

static Status finish_frame(Lane *lane) {
    Stream *stream = lane->stream;
    MemoryReader reader = memory_reader(lane->shape, lane->in.data);
    MemoryWriter writer = memory_writer(&lane->out);
    pthread_mutex_lock(&stream->working);
    Status status = runner_execute(stream->runner, &lane->plan, &reader.rows, &writer.rows, &lane->error);
    pthread_mutex_unlock(&stream->working);
    TRY(status);

    if (!turns_wait(&stream->turns, lane->frame)) return STATUS_OK;
    Destination *out = stream->out;
    reader = memory_reader(lane->plan.shape, lane->out.data);
    TRY(destination_begin_image(out, &lane->plan.shape, &lane->plan.metadata, &lane->error));
    TRY(move_rows(lane, &reader.rows, &out->encoder->rows, &lane->write_ms));
    TRY(destination_end_image(out, &lane->error));
    turns_pass(&stream->turns);
    return STATUS_OK;
}

static void run_lane(void *context, int index) {
    Lane *lane = (Lane *)context + index;
    Stream *stream = lane->stream;
    for (bool more = true; more;) {
        bool is_held = false;
        pthread_mutex_lock(&stream->reading);
        more = !stream->at_end && !turns_failed(&stream->turns);
        Status status = more ? read_frame(lane, &is_held) : STATUS_OK;
        if (status != STATUS_OK) stream->at_end = true;
        pthread_mutex_unlock(&stream->reading);
        if (status == STATUS_OK && is_held) status = finish_frame(lane);
        if (status == STATUS_OK) continue;
        turns_fail(&stream->turns, lane->frame, status, &lane->error);
        input_cancel(stream->decoder->input);
    }
}

Status run_frames(Runner *runner, Decoder *decoder, Destination *out, Error *error) {
    Stream stream = {runner, decoder, out, PTHREAD_MUTEX_INITIALIZER, .working = PTHREAD_MUTEX_INITIALIZER};
    Lane lanes[LANES];
    for (Lane *lane = lanes; lane < lanes + LANES; lane++)
        *lane = (Lane){
            &stream, .in = {.memory = &host_memory}, .out = {.memory = &host_memory},
            .mover = {.backend = &runner->device->cpu, .threads = (int)min64(runner->executor.threads, 4)}};
    input_allow_cancel(decoder->input);
    turns_open(&stream.turns);
    pool_run(LANES, run_lane, lanes);
    Status status = turns_status(&stream.turns, error);
    turns_close(&stream.turns);
    for (Lane *lane = lanes; lane < lanes + LANES; lane++) {
        runner->times.parts.read += lane->read_ms;
        runner->times.parts.write += lane->write_ms;
        plan_free(&lane->plan);
        metadata_free(&lane->metadata);
        buffer_free(&lane->in);
        buffer_free(&lane->out);
        executor_close(&lane->mover);
    }
    return status;
}
