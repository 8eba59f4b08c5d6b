#include "cli/run/pages.h"

#include <inttypes.h>
#include <string.h>
#include <unistd.h>

#include "cli/run/image/scales.h"
#include "cli/run/lane.h"
#include "formats/recognise.h"
#include "ops/core/pool.h"
#include "ops/measure/info.h"

enum { FRAME_LANES = 3 };

static bool has_leaf(const Job *job, bool (*matches)(const Node *node)) {
    const Recipe *recipe = job->lane->run->recipe;
    for (int node = job->root; node < recipe->count; node++)
        if (matches(node_at(job, node)) && recipe_root_of(recipe, node) == job->root) return true;
    return false;
}

static bool replaces_input(const Node *node) {
    return node->kind == NODE_WRITE && node->target.naming == NAMED_AS_INPUT;
}

static bool is_report(const Node *node) {
    return node->kind == NODE_OP && node->step.op->report;
}

static bool shows_page_count(const Node *node) {
    return node->kind == NODE_OP && is_info_of_all(node->step.op, node->step.params);
}

/* Steps to the next image that is asked for. */
static Status next_page(const Job *job, Decoder *decoder, bool *found, Error *error) {
    Pages pages = node_at(job, job->root)->reading.pages;
    bool needs_all = has_leaf(job, replaces_input);
    timeline_enter(job->lane->run->timeline, PHASE_READ);
    for (*found = false; decoder->images_found <= pages.last || needs_all;) {
        TRY(decoder_next_image(decoder, found, error));
        int64_t page = decoder->images_found - 1;
        if (!*found && page < pages.first)
            return FAIL(error, "it has no page %" PRId64 "; its last is %" PRId64 ", counting from 0",
                        pages.first, page);
        bool is_left_out = *found && (page < pages.first || page > pages.last);
        if (needs_all && (is_left_out || decoder->hides_images))
            return FAIL(error, "--in-place would lose the images that %s; use --to",
                        is_left_out ? "--page leaves out" : "follow its first, which gpuimg does not read");
        if (!is_left_out) break;
    }
    return STATUS_OK;
}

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

/* Runs the decoder's current image and all that follow it. */
static Status run_frames(Job *job, Decoder *decoder, Error *error) {
    FrameQueue queue = {job, decoder, PTHREAD_MUTEX_INITIALIZER};
    input_allow_cancel(decoder->input);
    turns_open(&queue.turns);
    pool_run(FRAME_LANES, run_frame_lane, &queue);
    Status status = turns_status(&queue.turns, error);
    turns_close(&queue.turns);
    return status;
}

static Status run_images(Job *job, Decoder *decoder, Error *error) {
    bool reports = has_leaf(job, is_report),
         may_overlap = !reports && !job->budget && job->lane->on_cpu.threads > 1;
    for (bool is_first = true;; is_first = false) {
        bool found = false;
        TRY(next_page(job, decoder, &found, error));
        if (!found) return STATUS_OK;
        if (is_first || reports) job->format_name = decoder->format_name;
        if (!is_first && may_overlap) return run_frames(job, decoder, error);
        TRY(run_decoded_image(&(Image){job, job->lane, decoder->images_found - 1}, decoder, error));
    }
}

/* Text counts as a list of numbers only if every op that reads the file takes it so. */
static bool takes_text(const Job *job) {
    const Recipe *recipe = job->lane->run->recipe;
    for (int node = job->root; (node = recipe_next_reader(recipe, job->root, node)) != NO_NODE;)
        if (node_at(job, node)->kind != NODE_OP || !(node_at(job, node)->step.op->takes & TAKES_TEXT))
            return false;
    return true;
}

/* Goes through the file's headers once more. Returns 0 if that fails; the real reading then tells why. */
static int64_t count_pages(const char *path, DecodeLimits limits) {
    Input input;
    Decoder *decoder = NULL;
    Error ignored;
    Status status = input_open(&input, path, &ignored);
    if (status == STATUS_OK) status = decoder_open(&input, limits, &decoder, &ignored);
    for (bool found = true; status == STATUS_OK && found;)
        status = decoder_next_image(decoder, &found, &ignored);
    int64_t count = status == STATUS_OK && !decoder->hides_images ? decoder->images_found : 0;
    decoder_close(decoder);
    input_close(&input);
    return count;
}

static Status decode(Job *job, Input *input, Decoder **decoder, Error *error) {
    const Run *run = job->lane->run;
    const Settings *settings = run->settings;
    if (strcmp(job->input.path, "-") == 0 && isatty(input->fd))
        return FAIL_USAGE(error,
                          "will not wait for an image from a terminal; name an input file or pipe one in");
    DecodeLimits limits = {.max_pixels = settings->max_pixels,
                           .trust_size = settings->max_pixels_given,
                           .allow_text = takes_text(job),
                           .strict = settings->strict,
                           .stack = settings->stack,
                           .indices = settings->indices,
                           .threads = job->budget ? 1 : job->lane->on_cpu.threads};
    if (input->seekable && has_leaf(job, shows_page_count))
        job->page_count = count_pages(job->input.path, limits);
    TRY(decoder_open(input, limits, decoder, error));
    TRY(run_images(job, *decoder, error));
    if ((*decoder)->warning[0]) run->observer->warning(input_label(job->input.path), (*decoder)->warning);
    return STATUS_OK;
}

Status run_pages(Job *job, Error *error) {
    Decoder *decoder = NULL;
    timeline_enter(job->lane->run->timeline, PHASE_READ);
    Status status = decode(job, &job->source, &decoder, error);
    decoder_close(decoder);
    return status;
}
