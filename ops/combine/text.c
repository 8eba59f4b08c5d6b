#include "ops/combine/text.h"

#include <inttypes.h>

#include "ops/combine/composite.h"
#include "ops/engine/operand.h"
#include "ops/engine/planner.h"

enum { MAX_INK_PIXELS = 1 << 28 };

static const Option options[] = {
    {.value = "STRING",
     .parse = parse_text,
     .offset = offsetof(TextParams, text),
     .help = "the text itself, in UTF-8; it may have several lines"},
    TEXT_STYLE_OPTIONS(TextParams, style, "24", "black"),
    GRAVITY_OPTION(TextParams, gravity, "the corner or side where it goes (default northwest)"),
    {"at", 0, "+X+Y", parse_offset, offsetof(TextParams, offset),
     .help = "how far it is moved in from there (default +0+0)"},
    {"angle", 0, "DEGREES", parse_real, offsetof(TextParams, style.degrees), -360, 360,
     .help = "turns it clockwise about that place (default 0)"},
    {0},
};

static Status draw_letters(TextParams *params, Typesetter *typesetter, Error *error) {
    TRY(typeset_lines(typesetter, params->text, params->gravity, &params->box, error));
    Size size = params->box.ink.size;
    int64_t count = size.width * size.height;
    if (count == 0) return STATUS_OK;
    if (count > MAX_INK_PIXELS)
        return FAIL_USAGE(error, "the text would cover %" PRId64 "x%" PRId64 " pixels; give a smaller --size",
                          size.width, size.height);
    Color color = params->style.color;
    Shape shape = shape_for_color(picture_shape(size.width, size.height, 2, 255), color);
    uint8_t *pixels = NULL;
    if (!(params->letters = operand_new())) return FAIL_MEMORY(error);
    TRY(operand_add(params->letters, &shape, &(Metadata){0}, "text", &pixels, error));
    typesetter_draw(typesetter, params->box.ink, pixels);
    /* The opacities lie at the start of the block, so they are spread from the end. */
    Pixel ink = color_pixel(color, &shape);
    Samples pixel = load_pixel(&ink, 0, shape.channels, false);
    for (int64_t i = count - 1; i >= 0; i--) {
        pixel.at[shape.channels - 1] = rescale_sample(pixels[i], 255, 255U - color.transparency);
        store_pixel(pixels, i, shape.channels, false, pixel);
    }
    return STATUS_OK;
}

static Status prepare(void *values, TellProgress tell, Error *error) {
    TextParams *params = values;
    Typesetter *typesetter = NULL;
    Status status = typesetter_open(&params->style, &typesetter, error);
    if (status == STATUS_OK) status = draw_letters(params, typesetter, error);
    typesetter_close(typesetter);
    return status;
}

static void release(void *params) {
    operand_free(((TextParams *)params)->letters);
}

static Status expand(Plan *plan, const Step *step, Error *error) {
    const TextParams *params = step->params;
    if (!params->letters) return STATUS_OK;
    Offset corner = place_by_gravity(size_of(&plan->shape), params->box.size, params->gravity, params->offset);
    /* The point of the box that the gravity names stays in its place when the text is turned. */
    Offset pivot = place_by_gravity(params->box.size, (Size){0, 0}, params->gravity, (Offset){0, 0});
    corner = (Offset){corner.x + pivot.x, corner.y + pivot.y};
    if (params->at_baseline) pivot.y = params->box.baseline;
    pivot = turned_point(params->style.degrees, pivot);
    corner = (Offset){corner.x - pivot.x, corner.y - pivot.y};
    CompositeParams overlay = {.offset = {corner.x + params->box.ink.at.x, corner.y + params->box.ink.at.y},
                               .opacity = 100};
    return plan_add(plan, (Step){&composite_op, &overlay, params->letters}, error);
}

const Op text_op = {
    .name = "text",
    .summary = "Write text on the image",
    .details = "STRING is never markup or a file name. Characters that the font lacks come from other fonts.",
    .examples = "gpuimg text Draft --size 40 --color '#ffffffa0' --gravity southeast --at +12+8 in.ppm out.ppm",
    .kind = OP_ROWS,
    .options = options,
    .params_size = sizeof(TextParams),
    .defaults = &(const TextParams){.style.size = 24},
    .prepare = prepare,
    .release = release,
    .expand = expand,
};
