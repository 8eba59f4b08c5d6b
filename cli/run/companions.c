#include "cli/run/companions.h"

#include "formats/core/decoder.h"
#include "ops/engine/executor.h"
#include "ops/engine/planner.h"
#include "ops/geometry/rotate.h"

static Status decode(Decoder *decoder, const Settings *settings, Plan *plan, Step *step, Error *error) {
    bool found = false;
    TRY(decoder_next_image(decoder, &found, error));
    plan->shape = decoder->rows.shape;
    if (!is_picture(&plan->shape))
        return FAIL(error, "expected an image of 8 or 16 bits, not an array of %s",
                    sample_type_name(plan->shape.type));
    if (!settings->no_auto_orient)
        TRY(plan_add(plan, (Step){&orient_op, &decoder->metadata.orientation}, error));
    uint8_t *pixels = NULL;
    if (!(step->operand = operand_new())) return FAIL_MEMORY(error);
    TRY(operand_add(step->operand, &plan->shape, &decoder->metadata, operand_path(*step), &pixels, error));
    Buffer buffer = {&host_memory, pixels, INT64_MAX};
    Backend cpu = cpu_backend((Isa)settings->isa);
    Executor executor = {.backend = &cpu, .threads = (int)settings->threads};
    Status status = executor_store(&executor, plan, &decoder->rows, &buffer, error);
    executor_close(&executor);
    return status;
}

static Status load(Step *step, const Settings *settings, Error *error) {
    Input input;
    Decoder *decoder = NULL;
    Plan plan = {.max_pixels = settings->max_pixels};
    Status status = input_open(&input, operand_path(*step), error);
    if (status == STATUS_OK)
        status = decoder_open(&input, (DecodeLimits){settings->max_pixels, settings->max_pixels_given},
                              &decoder, error);
    if (status == STATUS_OK) status = decode(decoder, settings, &plan, step, error);
    plan_free(&plan);
    decoder_close(decoder);
    input_close(&input);
    if (status != STATUS_OK) error_blame(error, operand_path(*step));
    return status;
}

Status load_companions(Command *command, Error *error) {
    for (int i = 0; i < command->step_count; i++) {
        if (operand_path(command->steps[i])) TRY(load(&command->steps[i], &command->settings, error));
    }
    return STATUS_OK;
}
