#include "ops/source/fractal/request.h"

#include <stdlib.h>

#include "ops/source/fractal/escape.h"
#include "ops/source/fractal/precise.h"
#include "ops/source/fractal/shade.h"
#include "ops/source/fractal/skips.h"

enum { GUARD_BITS = 96, MOST_PERTURBED_STEPS = 100000000 };
static const double ZOOM_DENSITY = .125;

/* As exponents of two: the smallest step that each precision is chosen for, and the smallest that it can tell.
 */
static const struct {
    const char *name;
    int32_t chosen, possible;
} smallest_step[] = {
    [PRECISION_FLOAT] = {"float", -9, -23},
    [PRECISION_DOUBLE] = {"double", -26, -52},
    [PRECISION_PERTURBATION] = {"perturbation", -900, -960},
    [PRECISION_EXTENDED] = {"extended", INT32_MIN, INT32_MIN},
};

bool fractal_request_has_place(const FractalRequest *request) {
    return request->center || request->span || request->julia || request->to_span;
}

static const char *center_of(const FractalRequest *request) {
    return request->center ? request->center : request->julia ? "0,0" : "-0.6,0";
}

static Wide span_of(const FractalRequest *request, int64_t frame) {
    const char *first = request->span ? request->span : "3.6";
    return span_between(first, request->to_span ? request->to_span : first, frame, request->frames - 1);
}

static Wide step_of(const FractalRequest *request, Wide span, int64_t width) {
    return wide_normal((Wide){span.re / (double)(width * max64(request->samples, 1)), 0, span.exponent});
}

static Precision precision_for(const FractalRequest *request, Wide step) {
    /* A Julia set is chaotic everywhere, and float changes too many of its counts at any span. */
    Precision precision = request->precision ? (Precision)request->precision
                          : request->julia   ? PRECISION_DOUBLE
                                             : PRECISION_FLOAT;
    while (!request->precision && step.exponent < smallest_step[precision].chosen)
        precision++;
    return precision;
}

static int64_t limit_for(int64_t iterations, Wide span) {
    double decades = fmax(0, (2 - span.exponent - portable_log2(span.re)) * .30103);
    return iterations
               ? iterations
               : min64(1000 + (int64_t)(500 * decades * fmin(sqrt(sqrt(decades)), 2)), MOST_PERTURBED_STEPS);
}

Status fractal_request_prepare(FractalRequest *request, Size size, int64_t iterations, TellProgress tell,
                               Error *error) {
    TRY(precise_load(error));
    Wide first = span_of(request, 0), last = span_of(request, max64(request->frames - 1, 0));
    Wide span = wide_size(first, true) < wide_size(last, true) ? first : last,
         step = step_of(request, span, size.width);
    Precision precision = precision_for(request, step);
    if (step.exponent < smallest_step[precision].possible)
        return FAIL_USAGE(error,
                          "the span is too small for --precision %s, which cannot tell pixels less than %.0e "
                          "apart; leave --precision out",
                          smallest_step[precision].name, power_of_two(smallest_step[precision].possible));
    if (precision < PRECISION_PERTURBATION) return STATUS_OK;
    if (iterations > MOST_PERTURBED_STEPS)
        return FAIL_USAGE(error, "at this depth --iter may be at most %d", MOST_PERTURBED_STEPS);

    /* An orbit that comes back to within the view's own size of zero serves again from its start. In a Julia
     * set, neighbours may have drawn much closer than that by then. */
    const char *center = center_of(request);
    OrbitRequest orbit = {"0,0",
                          request->julia ? request->julia : center,
                          GUARD_BITS + max64(-step.exponent, 0),
                          limit_for(iterations, span) + 1,
                          request->julia ? wide_normal((Wide){0}) : span,
                          tell};
    /* A Julia set's features near zero are the roots of those near its constant. */
    if (request->julia) orbit.bits *= 2;
    request->slack = slack_of(center, orbit.bits);
    TRY(compute_orbit(orbit, &request->critical_orbit, error));
    orbit.start = center;
    return request->julia ? compute_orbit(orbit, &request->first_orbit, error) : STATUS_OK;
}

void fractal_request_release(FractalRequest *request) {
    bytes_free(&request->first_orbit);
    bytes_free(&request->critical_orbit);
}

static Status fill_in_table(const FractalRequest *request, Scene *scene, Stage *stage, Error *error) {
    bool perturbs = scene->precision >= PRECISION_PERTURBATION,
         extended = scene->precision == PRECISION_EXTENDED;
    const Bytes *critical = &request->critical_orbit, *first = &request->first_orbit;
    int64_t end = PALETTE_LENGTH * sizeof(uint32_t);
    if (perturbs)
        scene->first = scene->critical =
            place_orbit((int64_t)(critical->size / sizeof(Wide)), !request->no_approximation, &end);
    if (perturbs && scene->is_julia)
        scene->first = place_orbit((int64_t)(first->size / sizeof(Wide)), !request->no_approximation, &end);
    TRY(stage_allocate_table(stage, end, error));
    fill_in_palette(&request->palette, stage->operand, stage->table);
    stage->operand = NULL; /* the device needs only the colours */
    if (!perturbs) return STATUS_OK;
    Wide corner = sample_offset(scene, 0, 0);
    Wide reach = wide_normal((Wide){scene->is_julia ? 0 : sqrt(plain_norm(corner)), 0, corner.exponent});
    fill_in_orbit(stage->table, scene->critical, (const Wide *)critical->data, reach, extended);
    if (scene->is_julia) fill_in_orbit(stage->table, scene->first, (const Wide *)first->data, reach, extended);
    return STATUS_OK;
}

/* Tries a few samples, so that most of the picture spans about one cycle of the palette at any depth. */
static double fitting_density(Scene scene, const uint8_t *table) {
    enum { SIDE = 12, MOST_STEPS = 1 << 20 };
    double roots[SIDE * SIDE];
    size_t count = 0;
    if (scene.precision < PRECISION_PERTURBATION) scene.limit = (int32_t)min64(scene.limit, MOST_STEPS);
    for (int i = 0; i < SIDE * SIDE; i++) {
        int column = i % SIDE, row = i / SIDE;
        int64_t x = (int64_t)(scene.middle_x * (2 * column + 1) / SIDE),
                y = (int64_t)(scene.middle_y * (2 * row + 1) / SIDE);
        Escape escape = escape_of_sample(&scene, table, x, y, scene.precision);
        if (escape.count < scene.limit) roots[count++] = smooth_root(escape, sample_constant(&scene, x, y));
    }
    if (count < SIDE) return ZOOM_DENSITY;
    qsort(roots, count, sizeof *roots, compare_doubles);
    return fmin(.6 / fmax(roots[count * 9 / 10] - roots[count / 10], 1e-3), fmax(.2, roots[0] / 16));
}

Status fractal_request_plan(FractalRequest request, int64_t iterations, const FixedGrid *grid, Stage *stage,
                            Error *error) {
    TRY(precise_load(error));
    const Shape *out = &stage->out;
    if (out->type == SAMPLE_I32) request.samples = 1;
    int64_t samples = max64(request.samples, 1);
    Wide span = span_of(&request, stage->frame), step = step_of(&request, span, out->width);
    Scene scene = {.precision = precision_for(&request, step),
                   .is_julia = request.julia != NULL,
                   .is_gray = request.palette.named == PALETTE_GRAY ||
                              (grid && !request.palette.named && !request.palette.path),
                   .limit = (int32_t)limit_for(iterations, span),
                   .samples = (int32_t)samples,
                   .center = plain_point(center_of(&request)),
                   .julia = plain_point(request.julia ? request.julia : "0,0"),
                   .step = {step.re, -step.re, step.exponent},
                   .middle_x = (double)(out->width * samples - 1) / 2,
                   .middle_y = (double)(out->height * samples - 1) / 2,
                   .slack = request.slack};
    if (grid) {
        scene.precision = PRECISION_FLOAT;
        scene.center = (Wide){grid->re + grid->step_re * (double)(out->width - 1) / 2,
                              grid->im + grid->step_im * (double)(out->height - 1) / 2};
        scene.step = (Wide){grid->step_re / (double)samples, grid->step_im / (double)samples};
    }
    TRY(fill_in_table(&request, &scene, stage, error));
    /* In a zoom, a count keeps its colour from frame to frame. */
    scene.density = request.density > 0 ? request.density : ZOOM_DENSITY;
    if (request.density == 0 && !request.to_span && !scene.is_gray && out->type != SAMPLE_I32)
        scene.density = fitting_density(scene, stage->table);
    return stage_become(stage, &fractal_op, &scene, error);
}
