#include "cli/run/frames.h"

#include "cli/run/image/scales.h"
#include "cli/run/lane.h"
#include "cli/run/next_page.h"
#include "ops/core/pool.h"

enum { FRAME_LANES = 3 };

/* The rest of a job's images, which several lanes share. */
typedef struct {
    Job *job;
    Decoder *decoder;
    pthread_mutex_t reading; /* over the decoder and the next two */
    int64_t next_turn;
    bool at_end;
    Turns turns;
} FrameQueue;

/* A frame that has been read whole, so that the decoder can go on. */
typedef struct {
    bool is_held;
    Shape shape;
    Metadata metadata;
    Buffer pixels;
} HeldFrame;

static Status read_frame(FrameQueue *queue, Image *image, HeldFrame *held, Error *error) {
    Decoder *decoder = queue->decoder;
    image->turn = (Turn){&queue->turns, queue->next_turn++};
    bool found = image->turn.number == 0;
    if (!found) TRY(next_page(queue->job, decoder, &found, error));
    queue->at_end = !found;
    if (!found) return STATUS_OK;
    image->page = decoder->images_found - 1;
    /* What is too large to hold, or is best decoded with the work in mind, goes through at once. */
    if (image_bytes(&decoder->rows.shape) > LARGEST_HELD_FRAME || decoder->can_shrink) {
        TRY(run_decoded_image(image, decoder, error));
        TRY(wait_for_turn(image->turn, error));
        turns_pass(&queue->turns);
        return STATUS_OK;
    }
    held->is_held = true;
    held->shape = decoder->rows.shape;
    TRY(metadata_copy(&held->metadata, &decoder->metadata, error));
    return executor_store(&image->lane->on_cpu, &(Plan){.shape = held->shape}, &decoder->rows, &held->pixels,
                          error);
}

static Status run_frame(FrameQueue *queue, Image *image, HeldFrame *held, bool *more, Error *error) {
    timeline_enter(image->lane->run->timeline, PHASE_IDLE);
    pthread_mutex_lock(&queue->reading);
    *more = !queue->at_end && !turns_failed(&queue->turns);
    held->is_held = false;
    Status status = *more ? read_frame(queue, image, held, error) : STATUS_OK;
    if (status != STATUS_OK) queue->at_end = true;
    pthread_mutex_unlock(&queue->reading);
    if (status != STATUS_OK || !held->is_held) return status;
    TRY(run_held_image(image, &held->shape, &held->metadata, &held->pixels, error));
    TRY(wait_for_turn(image->turn, error));
    turns_pass(&queue->turns);
    return STATUS_OK;
}

static void run_frame_lane(void *context, int index) {
    FrameQueue *queue = context;
    Lane *own = queue->job->lane;
    Image image = {queue->job, index == 0 ? own : lane_open(own->run, own->on_cpu.threads)};
    HeldFrame held = {0};
    Error error;
    for (bool more = image.lane != NULL; more;) {
        Status status = run_frame(queue, &image, &held, &more, &error);
        if (status == STATUS_OK) continue;
        turns_fail(&queue->turns, image.turn.number, status, &error);
        input_cancel(queue->decoder->input);
    }
    metadata_free(&held.metadata);
    buffer_free(&held.pixels);
    if (index > 0) lane_leave(image.lane);
}

Status run_frames(Job *job, Decoder *decoder, Error *error) {
    FrameQueue queue = {job, decoder, PTHREAD_MUTEX_INITIALIZER};
    input_allow_cancel(decoder->input);
    turns_open(&queue.turns);
    pool_run(FRAME_LANES, run_frame_lane, &queue);
    Status status = turns_status(&queue.turns, error);
    turns_close(&queue.turns);
    return status;
}
