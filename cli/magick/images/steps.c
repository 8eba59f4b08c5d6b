#include "cli/magick/images/steps.h"

#include <math.h>
#include <string.h>

#include "formats/metadata/texts.h"
#include "ops/color/depth.h"
#include "ops/combine/sheet.h"
#include "ops/engine/planner.h"

static Status expand_action(Plan *plan, const Step *step, Error *error) {
    const Action *action = step->params;
    Metadata *metadata = &plan->metadata;
    if (action->effect == SETS_METADATA) return action->plan(plan, action, error);
    if (!metadata->has_page) metadata->page = (Rectangle){size_of(&plan->shape)};
    metadata->has_page = true;
    if (action->effect < MOVES_PIXELS && plan->shape.maxval < UINT8_MAX)
        TRY(plan_add(plan, (Step){&depth_op, &(DepthParams){UINT8_MAX}}, error));
    /* ImageMagick leaves the resolution as it is, whatever happens to the pixels. */
    double x_dpi = metadata->x_dpi, y_dpi = metadata->y_dpi;
    plan->background = action->style.background;
    TRY(action->plan(plan, action, error));
    metadata->x_dpi = x_dpi;
    metadata->y_dpi = y_dpi;
    if (action->effect == MIXES_PIXELS) metadata->palette_size = 0;
    return STATUS_OK;
}

static Status prepare_action(void *params, TellProgress tell, Error *error) {
    Action *action = params;
    return action->preparer ? action->preparer->prepare(&action->prepared, tell, error) : STATUS_OK;
}

static void release_action(void *params) {
    Action *action = params;
    if (action->preparer) action->preparer->release(&action->prepared);
}

const Op action_op = {.name = "magick",
                      .kind = OP_ROWS,
                      .params_size = sizeof(Action),
                      .prepare = prepare_action,
                      .release = release_action,
                      .expand = expand_action};

static int64_t count_held(const void *params, const Shape *in) {
    return ((const HeldRange *)params)->count;
}

static Status plan_held(Stage *stage, Error *error) {
    int64_t index = ((const HeldRange *)stage->params)->first + stage->frame;
    const OperandImage *image = operand_image(stage->operand, index);
    stage->out = image->shape;
    TRY(metadata_copy(stage->metadata, &image->metadata, error));
    return stage_become_sheet(stage, &(Placement){{size_of(&stage->out)}, all_rows(&stage->out), index}, 1,
                              error);
}

const Op held_op = {.name = "magick",
                    .kind = OP_COLLECTOR,
                    .params_size = sizeof(HeldRange),
                    .count_frames = count_held,
                    .plan = plan_held};

Status plan_comment(Plan *plan, const Action *action, Error *error) {
    Bytes *texts = &plan->metadata.texts;
    texts_remove(texts, COMMENT_NAME);
    if (action->text[0]) texts_add(texts, (NamedText){COMMENT_NAME, action->text}, strlen(action->text));
    return bytes_status(texts, error);
}

Rectangle page_of(const Metadata *metadata, Size image) {
    Rectangle page = metadata->page;
    return (Rectangle){
        {page.size.width ? page.size.width : image.width, page.size.height ? page.size.height : image.height},
        page.at};
}

static int64_t bounded(double length) {
    return (int64_t)fmax(fmin(length, MAX_SIDE), -MAX_SIDE);
}

void scale_page(Plan *plan, Size before) {
    Rectangle *page = &plan->metadata.page;
    double across = (double)plan->shape.width / (double)before.width;
    double down = (double)plan->shape.height / (double)before.height;
    page->size =
        (Size){bounded(across * (double)page->size.width + .5), bounded(down * (double)page->size.height + .5)};
    /* ImageMagick moves the image by one factor for both directions, unless the two are far apart. */
    if (fabs(across - down) < 2) across = down = fmin(across, down);
    page->at = (Offset){bounded(ceil(across * (double)page->at.x - .5)),
                        bounded(ceil(down * (double)page->at.y - .5))};
}
