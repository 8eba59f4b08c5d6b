#include "cli/magick/images/evaluate.h"

#include <stdlib.h>
#include <string.h>

#include "cli/magick/images/early_resize.h"
#include "cli/magick/images/reshape.h"
#include "cli/magick/images/steps.h"
#include "ops/engine/operand.h"
#include "ops/measure/info.h"

/* An action may take several of a plan's stages. A longer chain is run, and starts anew from its result. */
enum { LONGEST_CHAIN = 20 };

Status add_action(Session *session, ListedImage *image, const Action *action, Error *error) {
    if (image->chain && image->chain->length >= LONGEST_CHAIN) TRY(hold_image(session, image, error));
    Link link = {image->chain, action, image->chain ? image->chain->length + 1 : 1};
    image->chain = session_copy(session, &link, sizeof link);
    if (action->effect == MIXES_PIXELS) image->is_indexed = false;
    if (action->effect < MOVES_PIXELS) image->is_bitmap = action->makes_bitmap;
    image->was_made_gray |= action->makes_gray;
    image->was_converted |= action->makes_gray || action->sets_colorspace;
    return image->chain ? STATUS_OK : FAIL_MEMORY(error);
}

Status add_made_action(Session *session, ListedImage *image, Action action, Error *error) {
    const Action *copy = session_copy(session, &action, sizeof action);
    return copy ? add_action(session, image, copy, error) : FAIL_MEMORY(error);
}

Status perform(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    if (action->role == ROLE_OPERATOR && list.count == 0)
        return FAIL(error, "there is no image for %s", action->name);
    if (action->perform) return action->perform(session, action, error);
    for (int64_t i = 0; i < list.count; i++)
        TRY(add_action(session, &list.at[i], action, error));
    return STATUS_OK;
}

/* Each image has its own copy of a jpeg:size and of a comment. */
static bool same_action(const Action *a, const Action *b) {
    if (a->plan != b->plan) return false;
    if (a->plan == plan_size_hint) return a->style.revision == b->style.revision;
    return a->plan == plan_comment ? strcmp(a->text, b->text) == 0 : a == b;
}

bool need_same_work(const ListedImage *a, const ListedImage *b) {
    const Link *one = a->chain, *other = b->chain;
    for (; one && other && same_action(one->action, other->action); other = other->before)
        one = one->before;
    EarlyResize early = find_early_resize(a), other_early = find_early_resize(b);
    return one == other && same_early_resize(&early, &other_early);
}

static bool is_next_page(const ListedImage *a, const ListedImage *b) {
    return a->source->path == b->source->path && a->source->page + 1 == b->source->page;
}

int64_t count_alike(ImageList list, bool as_one_job) {
    bool are_pages = as_one_job || (list.count > 1 && is_next_page(list.at, list.at + 1));
    int64_t count = 1;
    for (; count < list.count; count++) {
        const ListedImage *a = &list.at[count - 1], *b = a + 1;
        if (a->op || b->op || a->held != b->held || !need_same_work(a, b)) break;
        bool follows = a->held     ? a->index + 1 == b->index
                       : are_pages ? is_next_page(a, b)
                                   : a->source->page == b->source->page;
        if (!follows) break;
    }
    return count;
}

static Status add_step(Recipe *recipe, Step step, Color background, int *node, Error *error) {
    TRY(recipe_add_op(recipe, step.op, step.params, background, node, error));
    recipe->nodes[*node].step.operand = step.operand;
    return STATUS_OK;
}

static Status add_origin(Recipe *recipe, ImageList alike, const EarlyResize *early, int *node, Error *error) {
    const ListedImage *first = alike.at, *last = first + alike.count - 1;
    if (first->op)
        return add_step(recipe, (Step){first->op, first->params, first->held}, first->background, node, error);
    if (first->held)
        return add_step(recipe, (Step){&held_op, &(HeldRange){first->index, alike.count}, first->held},
                        (Color){0}, node, error);
    Reading reading = {
        NULL, {first->source->page, last->source->page}, early->turns_upright, .like_magick = true};
    TRY(recipe_add_read(recipe, reading, node, error));
    return early->link_number ? add_step(recipe, (Step){&thumbnail_op, &early->params}, (Color){0}, node, error)
                              : STATUS_OK;
}

static Status add_chain(Recipe *recipe, const Link *link, int left_out, int *node, Error *error) {
    if (!link) return STATUS_OK;
    TRY(add_chain(recipe, link->before, left_out, node, error));
    if (link->length == left_out || (left_out && link->action->plan == plan_size_hint)) return STATUS_OK;
    return add_step(recipe, (Step){&action_op, link->action}, link->action->style.background, node, error);
}

/* CMYK is converted as it is read, so the reader needs the file of the first -profile. */
static void lend_ink_profile(Recipe *recipe) {
    for (const Node *node = recipe->nodes; node < recipe->nodes + recipe->count; node++) {
        const Action *action = node->step.op == &action_op ? node->step.params : NULL;
        if (action && action->preparer == &profile_op && action->prepared.profile.allows_cmyk)
            recipe->nodes->reading.ink_profile = &action->prepared.profile.icc;
    }
}

static Status build_recipe(Recipe *recipe, ImageList alike, Ending ending, Error *error) {
    const Color white = {255, 255, 255};
    EarlyResize early = find_early_resize(alike.at);
    int node = NO_NODE, gatherer = NO_NODE;
    TRY(add_origin(recipe, alike, &early, &node, error));
    TRY(add_chain(recipe, alike.at->chain, early.link_number, &node, error));
    lend_ink_profile(recipe);
    if (ending.last.op) TRY(add_step(recipe, ending.last, white, &node, error));
    if (ending.target) return recipe_add_write(recipe, ending.target, white, &node, error);
    if (!ending.gathered) return STATUS_OK;
    /* A collector that makes no image leaves what it was given in its operand. */
    TRY(add_step(recipe, (Step){&held_op, &(HeldRange){0}, ending.gathered}, white, &gatherer, error));
    return recipe_add_operand(recipe, gatherer, node, error);
}

static Status run_recipe(Session *session, Recipe *recipe, ImageList alike, Error *error) {
    const char **paths = calloc((size_t)alike.count, sizeof *paths);
    if (!paths) return FAIL_MEMORY(error);
    int path_count = 0;
    for (const ListedImage *image = alike.at; image < alike.at + alike.count; image++)
        if (is_in_file(image) && image->source->page == alike.at->source->page)
            paths[path_count++] = image->source->path;
    Status status = runner_run(session->runner, recipe, paths, path_count);
    free(paths);
    *error = (Error){0};
    return status;
}

Status run_images(Session *session, ImageList alike, Ending ending, Error *error) {
    Recipe recipe = {0};
    Status status = build_recipe(&recipe, alike, ending, error);
    if (status == STATUS_OK) status = run_recipe(session, &recipe, alike, error);
    for (int node = 0; node < recipe.count; node++)
        recipe.nodes[node].step.operand = NULL; /* they are the session's */
    recipe_free(&recipe);
    return status;
}

static bool is_ready(const ListedImage *image) {
    return image->held && !image->op && !image->chain;
}

Status hold_images(Session *session, ImageList list, Error *error) {
    if (list.count == 0 ||
        (is_ready(list.at) && list.at->held->count == list.count && count_alike(list, true) == list.count))
        return STATUS_OK;
    Operand *held = session_operand(session);
    if (!held) return FAIL_MEMORY(error);
    held->keeps_descriptions = true;
    for (ImageList rest = list; rest.count > 0;) {
        ImageList alike = {rest.at, count_alike(rest, false)};
        TRY(run_images(session, alike, (Ending){.gathered = held}, error));
        rest = (ImageList){rest.at + alike.count, rest.count - alike.count};
    }
    if (held->count != list.count) return FAIL(error, "an input changed while it was being read");
    for (int64_t i = 0; i < list.count; i++) {
        /* The name that the runner lent has ended with its run. */
        ((OperandImage *)operand_image(held, i))->name = list.at[i].source->name;
        list.at[i].op = NULL;
        list.at[i].held = held;
        list.at[i].index = i;
        list.at[i].chain = NULL;
    }
    return STATUS_OK;
}

Status hold_image(Session *session, ListedImage *image, Error *error) {
    return is_ready(image) ? STATUS_OK : hold_images(session, (ImageList){image, 1}, error);
}

Status inspect_image(Session *session, const ListedImage *image, Step reduction, Inspector inspect,
                     void *context, Error *error) {
    ListedImage copy = *image;
    session->inspect = inspect;
    session->inspected = context;
    return run_images(session, (ImageList){&copy, 1}, (Ending){reduction}, error);
}

static Status fill_description(Description *description, const Shape *shape, const Metadata *metadata,
                               Error *error) {
    description->shape = *shape;
    return metadata_copy(&description->metadata, metadata, error);
}

static Status note_description(const Report *report, void *context, Error *error) {
    return fill_description(context, &report->stage->in, report->metadata, error);
}

Status describe_image(Session *session, const ListedImage *image, bool needs_blocks, Description *description,
                      Error *error) {
    if (is_ready(image)) {
        const OperandImage *held = operand_image(image->held, image->index);
        return fill_description(description, &held->shape, &held->metadata, error);
    }
    if (is_in_file(image) && !image->chain && !needs_blocks)
        return fill_description(description, &image->source->shape, &image->source->metadata, error);
    return inspect_image(session, image, (Step){&info_op}, note_description, description, error);
}
