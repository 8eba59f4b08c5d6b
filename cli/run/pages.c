#include "cli/run/pages.h"

#include <string.h>
#include <unistd.h>

#include "cli/run/frames.h"
#include "cli/run/image/scales.h"
#include "cli/run/next_page.h"
#include "formats/recognise.h"
#include "ops/measure/info.h"

static bool is_report(const Node *node) {
    return node->kind == NODE_OP && node->step.op->report;
}

static bool shows_page_count(const Node *node) {
    return node->kind == NODE_OP && is_info_of_all(node->step.op, node->step.params);
}

static Status run_images(Job *job, Decoder *decoder, Error *error) {
    bool reports = has_node(job, is_report),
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
    const Reading *reading = &node_at(job, job->root)->reading;
    DecodeLimits limits = {.max_pixels = settings->max_pixels,
                           .trust_size = settings->max_pixels_given,
                           .allow_text = takes_text(job),
                           .strict = settings->strict,
                           .stack = settings->stack,
                           .indices = settings->indices,
                           .like_magick = reading->like_magick,
                           .threads = job->budget ? 1 : job->lane->on_cpu.threads,
                           .ink_profile = reading->ink_profile};
    if (input->seekable && has_node(job, shows_page_count))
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
