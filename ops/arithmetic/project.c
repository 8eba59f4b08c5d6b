#include "ops/arithmetic/project.h"

#include <inttypes.h>

#include "ops/arithmetic/project_band.h"
#include "ops/engine/executor.h"
#include "ops/engine/operand.h"

/* When so many planes have gathered, the CPU puts their projection in their place. */
enum { MOST_PLANES_HELD = 4 };

static const char *const projections[] = {"min", "max", "mean", "median", NULL};

static const Option options[] = {
    {.value = "min|max|mean|median",
     .parse = parse_choice,
     .offset = offsetof(ProjectParams, projection),
     .choices = projections,
     .help = "what to take of each pixel's values"},
    {0},
};

static void describe(const Shape *shape, Bytes *out) {
    bytes_printf(out, "%" PRId64 "x%" PRId64 " with %d channel%s of %s", shape->width, shape->height,
                 shape->channels, shape->channels > 1 ? "s" : "", shape_type_name(shape));
    if (is_picture(shape)) bytes_printf(out, " (maxval %u)", shape->maxval);
}

static Status check_plane(const Operand *stack, int64_t index, Error *error) {
    const OperandImage *first = operand_image(stack, 0), *plane = operand_image(stack, index);
    if (same_shape(&first->shape, &plane->shape)) return STATUS_OK;
    Bytes text = {0};
    describe(&plane->shape, &text);
    bytes_printf(&text, ", and the first is ");
    describe(&first->shape, &text);
    error_set(error, "project needs planes that are alike; this one is %.*s", (int)text.size,
              (char *)text.data);
    bytes_free(&text);
    return STATUS_FAILED;
}

static Status plan(Stage *stage, Error *error) {
    ProjectParams *params = stage->params;
    const Operand *stack = stage->operand;
    stage->out = operand_image(stack, 0)->shape;
    params->type = stage->out.type;
    params->planes = stack->count;
    if (params->gives_sums) stage->out.type = SAMPLE_I64; /* which is as wide as a double */
    TRY(stage_allocate_table(stage, stack->count * (int64_t)sizeof(Plane), error));
    for (int64_t i = 0; i < stack->count; i++) {
        const OperandImage *image = operand_image(stack, i);
        TRY(check_plane(stack, i, error));
        ((Plane *)stage->table)[i] = (Plane){image->offset, image->summed > 0};
        params->divisor += max64(image->summed, 1);
    }
    return STATUS_OK;
}

/* Leaves the projection of `stack` as the only image of `result`, which may be the same operand. */
static Status project_now(Operand *stack, Projection projection, int threads, Operand *result, Error *error) {
    Backend cpu = cpu_backend(isa_best());
    Executor executor = {.backend = &cpu, .threads = threads};
    Plan plan = {.max_pixels = INT64_MAX};
    ProjectParams params = {projection, .gives_sums = projection == PROJECT_MEAN};
    Status status = plan_append(&plan, (Step){&project_op, &params, stack}, error);
    if (status == STATUS_OK)
        status = executor_run_stored(&executor, &plan, NULL, (uint8_t *)operand_pixels(result, 0), error);
    if (status == STATUS_OK && params.gives_sums)
        ((OperandImage *)result->images.data)->summed = ((ProjectParams *)plan.stages[0].params)->divisor;
    if (status == STATUS_OK) operand_truncate(result, 1);
    executor_close(&executor);
    plan_free(&plan);
    return status;
}

/* Sums do not fit in the place of a plane, so the first ones need an operand of their own. */
static Status start_sums(Operand *stack, int threads, Operand *sums, Error *error) {
    OperandImage first = *operand_image(stack, 0);
    first.summed = 1;
    uint8_t *pixels = NULL;
    TRY(operand_add_like(sums, &first, &pixels, error));
    TRY(project_now(stack, PROJECT_MEAN, threads, sums, error));
    operand_truncate(stack, 0);
    return operand_take(stack, sums, error);
}

static Status condense(const void *values, Operand *stack, int threads, Error *error) {
    Projection projection = ((const ProjectParams *)values)->projection;
    /* What has just been added is one image, or the images of one file, which are alike. */
    int64_t alike = stack->count;
    while (check_plane(stack, alike - 1, error) != STATUS_OK)
        alike--;
    if (alike < stack->count) {
        operand_truncate(stack, alike);
        return STATUS_FAILED;
    }
    if (projection == PROJECT_MEDIAN || stack->count < MOST_PLANES_HELD) return STATUS_OK;
    if (projection != PROJECT_MEAN || operand_image(stack, 0)->summed)
        return project_now(stack, projection, threads, stack, error);
    Operand *sums = operand_new();
    Status status = sums ? start_sums(stack, threads, sums, error) : FAIL_MEMORY(error);
    operand_free(sums);
    return status;
}

static double cpu_cost(const Stage *stage) {
    const ProjectParams *params = stage->params;
    return (double)params->planes *
           (params->projection == PROJECT_MEDIAN ? 0.5 * sample_bytes(params->type) : 0.2);
}

const Op project_op = {
    .name = "project",
    .summary = "Make one image of a stack: each pixel's min, max, mean or median",
    .details =
        "The planes are all images of all inputs, and must be alike. A mean of integers is rounded, a half\n"
        "to the even one; the median of an even count is the upper one. Only median holds all planes.",
    .examples = "gpuimg project max in.pgm in.pgm --to brightest.png",
    .kind = OP_COLLECTOR,
    .takes = TAKES_WIDE,
    .options = options,
    .params_size = sizeof(ProjectParams),
    .condense = condense,
    .plan = plan,
    .cpu = SIMD_TABLE(project_band),
    .cpu_cost = cpu_cost,
};
