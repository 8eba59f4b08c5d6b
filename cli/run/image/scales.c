#include "cli/run/image/scales.h"

#include "cli/run/image/branch.h"
#include "ops/geometry/thumbnail.h"

enum { FULL_SCALE = 8 };

static BranchInput root_input(const Image *image, const Shape *shape, const Metadata *metadata) {
    bool turns = node_at(image->job, image->job->root)->reading.turns_upright;
    return (BranchInput){*shape, metadata, .orientation = turns ? metadata->orientation : 0};
}

/* Lists the wanted readers of the root that take the image at `eighths` of its size. */
static Readers readers_at_scale(const Job *job, const BranchInput *whole, int eighths) {
    Readers all = wanted_readers(job, job->root), some = {0};
    for (int i = 0; i < all.count; i++) {
        const Node *node = node_at(job, all.nodes[i]);
        int wanted = node->kind == NODE_OP && whole->decoder->can_shrink
                         ? thumbnail_decoding_eighths(&node->step, size_of(&whole->shape), whole->orientation)
                         : FULL_SCALE;
        if (wanted == eighths) some.nodes[some.count++] = all.nodes[i];
    }
    return some;
}

Status run_decoded_image(Image *image, Decoder *decoder, Error *error) {
    BranchInput whole = root_input(image, &decoder->rows.shape, &decoder->metadata);
    whole.decoder = decoder;
    int readers_left = wanted_readers(image->job, image->job->root).count;
    bool is_first = true;
    for (int eighths = FULL_SCALE; readers_left > 0 && eighths > 0; eighths /= 2) {
        Readers readers = readers_at_scale(image->job, &whole, eighths);
        if (readers.count == 0) continue;
        readers_left -= readers.count;
        if (is_first && readers_left > 0) TRY(decoder_allow_rewind(decoder, error));
        if (!is_first) TRY(decoder_rewind(decoder, error));
        is_first = false;
        BranchInput input = whole;
        if (eighths < FULL_SCALE) {
            TRY(decoder_shrink(decoder, eighths, error));
            input.shape = decoder->rows.shape;
            input.full = size_of(&whole.shape);
        }
        TRY(run_readers(image, image->job->root, &readers, input, error));
    }
    return STATUS_OK;
}

Status run_held_image(Image *image, const Shape *shape, const Metadata *metadata, const Buffer *pixels,
                      Error *error) {
    BranchInput input = root_input(image, shape, metadata);
    input.stored = pixels;
    Readers readers = wanted_readers(image->job, image->job->root);
    return run_readers(image, image->job->root, &readers, input, error);
}
