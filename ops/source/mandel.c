#include "ops/source/mandel.h"

#include "ops/source/fractal/precise.h"
#include "ops/source/fractal/shade.h"
#include "ops/source/mandel_lanes.h"

static const char *const methods[] = {"default", "1", "2", "3", "4", NULL};

static const char *const precisions[] = {"auto", "float", "double", "perturbation", "extended", NULL};

#define JOURNEY(name) offsetof(MandelParams, request.name)

static const Option options[] = {
    {"view", 'v', "1|2", parse_integer, offsetof(MandelParams, view_number), 1, 2,
     .help = "1 is the whole set (default), 2 a detail of its edge"},
    {"iter", 'i', "N", parse_integer, offsetof(MandelParams, iterations), 1, 2000000000,
     .help = "the most steps for a pixel (default 256 in a fixed view; elsewhere it suits the depth)"},
    {"size", 0, "WxH", parse_size, offsetof(MandelParams, size),
     .help = "the picture's size (default 1600x1200)"},
    {"center", 0, "RE,IM", parse_point, JOURNEY(center), .help = "go there; the numbers may have any length"},
    {"span", 0, "S", parse_span, JOURNEY(span), .help = "the width of the view, such as 1e-100 (default 3.6)"},
    {"julia", 0, "RE,IM", parse_point, JOURNEY(julia), .help = "draw the Julia set of that constant"},
    {"palette", 0, "P", parse_palette, JOURNEY(palette),
     .help = PALETTE_NAMES ", or an image whose top row is the gradient"},
    {"density", 0, "D", parse_real, JOURNEY(density), 1e-6, 1000,
     .help = "cycles of the palette for each unit of sqrt(count) (default: to suit)"},
    {"aa", 0, "N", parse_integer, JOURNEY(samples), 1, 16, .help = "average N by N samples for each pixel"},
    {"frames", 0, "N", parse_integer, JOURNEY(frames), 1, 1e9,
     .help = "zoom from --span to --to-span in N pictures"},
    {"to-span", 0, "S", parse_span, JOURNEY(to_span), .help = "the width of the last frame"},
    {"precision", 0, "P", parse_choice, JOURNEY(precision), .choices = precisions,
     .help = "float, double, perturbation or extended (default: to suit the span)"},
    {"no-approximation", .offset = JOURNEY(no_approximation), .help = "in perturbation, take every step"},
    METHOD_OPTION(MandelParams, methods,
                  "1  a thread a pixel; cudaMalloc, and staging from malloc\n"
                  "2  a thread a pixel; cudaMallocPitch, and pinned staging\n"
                  "3  as 2, with a group of pixels for each thread\n"
                  "4  as 1, copied straight into the result"),
    BLOCK_OPTION(MandelParams),
    {"group", 0, "N", parse_integer, offsetof(MandelParams, group), 1, 65536,
     .help = "pixels for each thread of method 3 (default 4)"},
    {0},
};

static const MandelParams defaults = {.size = {1600, 1200}, .group = 4};

static Complex in_view(Complex bound, int64_t view_number) {
    return view_number < 2 ? bound : (Complex){bound.re * .015f + -.986f, bound.im * .015f + .30f};
}

static bool is_colored(const FractalRequest *request) {
    return request->palette.named || request->palette.path || request->samples > 1;
}

static Status check(const void *untyped, Error *error) {
    const MandelParams *params = untyped;
    const FractalRequest *request = &params->request;
    bool has_place = fractal_request_has_place(request);
    if (!request->frames != !request->to_span)
        return FAIL_USAGE(error, "a zoom needs both --frames N and --to-span S");
    if (has_place && params->view_number)
        return FAIL_USAGE(error, "--view is a fixed place; give it or --center and --span, not both");
    if (!has_place && request->precision)
        return FAIL_USAGE(error, "the fixed views are in float; --precision needs --center or --span");
    if (params->method.index && (has_place || is_colored(request)))
        return FAIL_USAGE(error, "--method is for the fixed views, without --palette or --aa");
    return STATUS_OK;
}

static Status prepare(void *untyped, TellProgress tell, Error *error) {
    MandelParams *params = untyped;
    return fractal_request_has_place(&params->request)
               ? fractal_request_prepare(&params->request, params->size, params->iterations, tell, error)
               : STATUS_OK;
}

static void release(void *params) {
    fractal_request_release(&((MandelParams *)params)->request);
}

static int64_t count_frames(const void *params, const Shape *in) {
    return max64(((const MandelParams *)params)->request.frames, 1);
}

static Status plan(Stage *stage, Error *error) {
    MandelParams *params = stage->params;
    Size size = params->size;
    Complex low = in_view((Complex){-2, -1}, params->view_number),
            high = in_view((Complex){1, 1}, params->view_number);
    params->view = (MandelView){
        .corner = low,
        .step = {(high.re - low.re) / (float)size.width, (high.im - low.im) / (float)size.height},
        .limit = params->iterations ? (int32_t)params->iterations : 256,
    };
    stage->out = stage->may_give_array
                     ? (Shape){.width = size.width, .height = size.height, .channels = 1, .type = SAMPLE_I32}
                     : picture_shape(size.width, size.height, 3, 255);
    if (fractal_request_has_place(&params->request))
        return fractal_request_plan(params->request, params->iterations, NULL, stage, error);
    if (!is_colored(&params->request) || stage->may_give_array) return STATUS_OK;
    FixedGrid grid = {low.re, low.im, params->view.step.re, params->view.step.im};
    return fractal_request_plan(params->request, params->view.limit, &grid, stage, error);
}

typedef void (*RowCounter)(const MandelView *view, int32_t y, int32_t width, int32_t *counts);

ALWAYS_INLINE Status render(const Band *band, RowCounter count_row, Error *error) {
    const MandelView view = ((const MandelParams *)band->stage->params)->view;
    int32_t width = (int32_t)band->stage->out.width;
    bool wants_counts = band->stage->out.type == SAMPLE_I32;
    TRY(buffer_reserve(band->scratch, width * (int64_t)sizeof(int32_t), error));
    for (int64_t y = band->out_rows.first; y < band->out_rows.end; y++) {
        uint8_t *restrict out = band_out_row(band, y);
        int32_t *counts = (int32_t *)(wants_counts ? out : band->scratch->data);
        count_row(&view, (int32_t)y, width, counts);
        if (wants_counts) continue;
        for (int64_t x = 0; x < width; x++)
            out[3 * x] = out[3 * x + 1] = out[3 * x + 2] = mandel_shade(counts[x], view.limit);
    }
    return STATUS_OK;
}

static void count_row_plain(const MandelView *view, int32_t y, int32_t width, int32_t *counts) {
    for (int32_t x = 0; x < width; x++) {
        Complex c = mandel_point(view, x, y);
        counts[x] = mandel_count_from(c, c, 0, view->limit);
    }
}

static Status mandel_plain(const Band *band, Error *error) {
    return render(band, count_row_plain, error);
}

#if HAVE_X86_SIMD
TARGET_AVX2 static Status mandel_avx2(const Band *band, Error *error) {
    return render(band, mandel_count_row_avx2, error);
}

TARGET_AVX512 static Status mandel_avx512(const Band *band, Error *error) {
    return render(band, mandel_count_row_avx512, error);
}
#endif

static const char *palette_path(const void *params) {
    return ((const MandelParams *)params)->request.palette.path;
}

static double cpu_cost(const Stage *stage) {
    /* Most orbits end early, by escaping or by repeating. */
    return .3 * sqrt((double)((const MandelParams *)stage->params)->view.limit) / stage->out.channels;
}

const Op mandel_op = {
    .name = "mandel",
    .summary = "Draw the Mandelbrot set or a Julia set, at any place and depth",
    .details = "Written straight to .npy, the result is each pixel's int32 count instead of the picture.",
    .examples = "gpuimg mandel --view 2 > m.ppm\n"
                "gpuimg mandel --center 0,1 --span 1e-100 --palette ember --aa 2 --size 320x240 deep.png\n"
                "gpuimg mandel --center 0,1 --to-span 1e-20 --frames 9 --size 320x240 > zoom.ppm\n"
                "gpuimg mandel --iter 1000 --size 800x600 counts.npy",
    .kind = OP_SOURCE,
    .options = options,
    .params_size = sizeof(MandelParams),
    .defaults = &defaults,
    .check = check,
    .operand_path = palette_path,
    .prepare = prepare,
    .release = release,
    .count_frames = count_frames,
    .plan = plan,
    .cpu = SIMD_TABLE(mandel),
    .cpu_cost = cpu_cost,
    .cpu_band_bytes = 32 << 10, /* rows differ widely in cost, and small bands even that out */
};
