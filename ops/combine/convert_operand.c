#include "ops/combine/convert_operand.h"

#include "ops/color/conform.h"
#include "ops/engine/executor.h"

static bool has_layout(const Operand *operand, const Shape *layout) {
    for (int64_t i = 0; i < operand->count; i++) {
        const Shape *shape = &operand_image(operand, i)->shape;
        if (shape->channels != layout->channels || shape->maxval != layout->maxval) return false;
    }
    return true;
}

static Status convert_image(const Operand *from, int64_t index, const Shape *layout, Color background,
                            Executor *executor, Operand *to, Error *error) {
    const OperandImage *image = operand_image(from, index);
    Plan plan = {.shape = image->shape, .max_pixels = INT64_MAX, .background = background};
    uint8_t *pixels = NULL;
    Status status = plan_conform(&plan, *layout, error);
    if (status == STATUS_OK)
        status = operand_add(to, &plan.shape, &image->metadata, image->name, &pixels, error);
    if (status == STATUS_OK)
        status = executor_run_stored(executor, &plan, operand_pixels(from, index), pixels, error);
    plan_free(&plan);
    return status;
}

static Status convert(const Stage *stage, const Shape *layout, Operand **converted, Error *error) {
    Backend cpu = cpu_backend(isa_best());
    Executor executor = {.backend = &cpu, .threads = 1};
    Operand *copy = operand_new();
    Status status = copy ? STATUS_OK : FAIL_MEMORY(error);
    for (int64_t i = 0; status == STATUS_OK && i < stage->operand->count; i++)
        status = convert_image(stage->operand, i, layout, stage->background, &executor, copy, error);
    executor_close(&executor);
    if (status == STATUS_OK)
        *converted = copy;
    else
        operand_free(copy);
    return status;
}

Status stage_convert_operand(Stage *stage, const Shape *layout, Error *error) {
    Operand *original = stage->operand;
    if (has_layout(original, layout)) return STATUS_OK;
    pthread_mutex_lock(&original->lock);
    Operand **found = &original->converted;
    while (*found && !has_layout(*found, layout))
        found = &(*found)->converted;
    Status status = *found ? STATUS_OK : convert(stage, layout, found, error);
    if (status == STATUS_OK) stage->operand = *found;
    pthread_mutex_unlock(&original->lock);
    return status;
}
