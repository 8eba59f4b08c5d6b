#include "cli/run/next_page.h"

#include <inttypes.h>

static bool replaces_input(const Node *node) {
    return node->kind == NODE_WRITE && node->target.naming == NAMED_AS_INPUT;
}

Status next_page(const Job *job, Decoder *decoder, bool *found, Error *error) {
    Pages pages = node_at(job, job->root)->reading.pages;
    bool needs_all = has_node(job, replaces_input);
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
