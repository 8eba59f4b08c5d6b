#include "cli/run/companions.h"

#include "formats/core/decoder.h"
#include "ops/engine/executor.h"
#include "ops/engine/memory_rows.h"
#include "ops/geometry/rotate.h"

static Status decode(Decoder *decoder, const Settings *settings, Plan *plan, Companion *companion,
                     Error *error) {
    bool found = false;
    TRY(decoder_next_image(decoder, &found, error));
    plan->shape = decoder->rows.shape;
    if (!is_picture(&plan->shape))
        return FAIL(error, "expected an image of 8 or 16 bits, not an array of %s",
                    sample_type_name(plan->shape.type));
    if (!settings->no_auto_orient)
        TRY(plan_add(plan, (Step){&orient_op, &decoder->metadata.orientation}, false, error));
    companion->shape = plan->shape;
    companion->pixels.memory = &host_memory;
    MemoryWriter writer = memory_writer(&companion->pixels);
    Backend cpu = cpu_backend((Isa)settings->isa);
    Executor executor = {.backend = &cpu, .threads = (int)settings->threads};
    Status status = executor_run(&executor, plan, &decoder->rows, &writer.rows, error);
    executor_close(&executor);
    return status;
}

static Status load(Companion *companion, const Settings *settings, Error *error) {
    Input input;
    Decoder *decoder = NULL;
    Plan plan = {.max_pixels = settings->max_pixels};
    Status status = input_open(&input, companion->path, error);
    if (status == STATUS_OK)
        status = decoder_open(&input, (DecodeLimits){settings->max_pixels, settings->max_pixels_given},
                              &decoder, error);
    if (status == STATUS_OK) status = decode(decoder, settings, &plan, companion, error);
    plan_free(&plan);
    decoder_close(decoder);
    input_close(&input);
    if (status != STATUS_OK) error_blame(error, companion->path);
    return status;
}

Status load_companions(Command *command, Error *error) {
    for (int i = 0; i < command->step_count; i++) {
        Companion *companion = companion_of(command->steps[i]);
        if (companion) TRY(load(companion, &command->settings, error));
    }
    return STATUS_OK;
}
