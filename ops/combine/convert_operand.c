#include "ops/combine/convert_operand.h"

#include "ops/color/conform.h"
#include "ops/color/depth.h"
#include "ops/color/profile.h"
#include "ops/color/transparent.h"
#include "ops/core/hash.h"
#include "ops/engine/executor.h"

/* Colours are converted at the greater of the two depths. */
static Status plan_colors(Plan *plan, const OperandImage *image, const Conversion *conversion, Error *error) {
    TRY(metadata_copy(&plan->metadata, &(Metadata){.icc = image->metadata.icc}, error));
    DepthParams depth = {max64(plan->shape.maxval, conversion->layout.maxval)};
    TRY(plan_append(plan, (Step){&depth_op, &depth}, error));
    return plan_match_profile(plan, conversion->profile, color_channels(&conversion->layout), error);
}

static Status plan_conversion(Plan *plan, const OperandImage *image, const Conversion *conversion,
                              Error *error) {
    plan->shape = image->shape;
    plan->max_pixels = INT64_MAX;
    if (has_data_channel(&plan->shape) && !has_data_channel(&conversion->layout))
        TRY(plan_conform(plan, picture_shape(1, 1, color_channels(&plan->shape), plan->shape.maxval), error));
    if (conversion->profile) TRY(plan_colors(plan, image, conversion, error));
    TRY(plan_conform(plan, conversion->layout, error));
    if (!conversion->erases_hidden || !has_alpha(&plan->shape)) return STATUS_OK;
    return plan_append(plan, erase_hidden_step(), error);
}

static Status run_conversion(Plan *plan, const uint8_t *in, uint8_t *out, Error *error) {
    Backend cpu = cpu_backend(isa_best());
    Executor executor = {.backend = &cpu, .threads = 1};
    Status status = executor_run_stored(&executor, plan, in, out, error);
    executor_close(&executor);
    return status;
}

Status append_converted(const Operand *operand, int64_t index, const Conversion *conversion, Bytes *pixels,
                        Error *error) {
    Plan plan = {0};
    Status status = plan_conversion(&plan, operand_image(operand, index), conversion, error);
    if (status == STATUS_OK && plan.count > 0) {
        uint8_t *out = bytes_extend(pixels, (size_t)round_up(image_bytes(&plan.shape), 16));
        status = out ? run_conversion(&plan, operand_pixels(operand, index), out, error) : FAIL_MEMORY(error);
    }
    plan_free(&plan);
    return status;
}

/* Without `copy` it only finds out whether the image would change. */
static Status convert_image(const Operand *original, int64_t index, const Conversion *conversion, Operand *copy,
                            bool *changes, Error *error) {
    const OperandImage *image = operand_image(original, index);
    Plan plan = {0};
    uint8_t *out = NULL;
    Status status = plan_conversion(&plan, image, conversion, error);
    *changes |= plan.count > 0;
    if (status == STATUS_OK && copy)
        status = operand_add(copy, &plan.shape, &plan.metadata, image->name, &out, error);
    if (status == STATUS_OK && copy)
        status = run_conversion(&plan, operand_pixels(original, index), out, error);
    plan_free(&plan);
    return status;
}

/* The copy stays empty if no image changes. */
static Status make_copy(const Operand *original, const Conversion *conversion, Operand **made, Error *error) {
    Operand *copy = operand_new();
    Status status = copy ? STATUS_OK : FAIL_MEMORY(error);
    bool changes = false;
    for (int64_t i = 0; status == STATUS_OK && i < original->count; i++)
        status = convert_image(original, i, conversion, NULL, &changes, error);
    for (int64_t i = 0; status == STATUS_OK && changes && i < original->count; i++)
        status = convert_image(original, i, conversion, copy, &changes, error);
    if (status == STATUS_OK)
        *made = copy;
    else
        operand_free(copy);
    return status;
}

static uint64_t key_of(const Conversion *conversion) {
    const Shape *layout = &conversion->layout;
    const Bytes *profile = conversion->profile;
    uint64_t facts[] = {(uint64_t)layout->channels, layout->maxval, has_alpha(layout),
                        conversion->erases_hidden, profile ? hash_bytes(profile->data, profile->size) : 0};
    return hash_bytes(facts, sizeof facts);
}

Status convert_operand(Operand **operand, const Conversion *conversion, Error *error) {
    Operand *original = *operand;
    uint64_t key = key_of(conversion);
    pthread_mutex_lock(&original->lock);
    Operand **found = &original->converted;
    while (*found && (*found)->conversion_key != key)
        found = &(*found)->converted;
    Status status = *found ? STATUS_OK : make_copy(original, conversion, found, error);
    if (*found) {
        (*found)->conversion_key = key;
        if ((*found)->count > 0) *operand = *found;
    }
    pthread_mutex_unlock(&original->lock);
    return status;
}
