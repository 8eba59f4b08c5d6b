#include "ops/mandel.h"

#include "ops/mandel_lanes.h"

static const char *const methods[] = {"default", "1", "2", "3", "4", NULL};

static const Option options[] = {
    {"view", 'v', "1|2", parse_integer, offsetof(MandelParams, view_number), 1, 2,
     .help = "1 is the whole set (default), 2 a detail of its edge"},
    {"iter", 'i', "N", parse_integer, offsetof(MandelParams, iterations), 1, 2000000000,
     .help = "the most steps for a pixel (default 256)"},
    {"size", 0, "WxH", parse_size, offsetof(MandelParams, size),
     .help = "the picture's size (default 1600x1200)"},
    METHOD_OPTION(MandelParams, methods,
                  "1  a thread a pixel; cudaMalloc, and staging from malloc\n"
                  "2  a thread a pixel; cudaMallocPitch, and pinned staging\n"
                  "3  as 2, with a group of pixels for each thread\n"
                  "4  as 1, copied straight into the result"),
    {"group", 0, "N", parse_integer, offsetof(MandelParams, group), 1, 65536,
     .help = "pixels for each thread of method 3 (default 4)"},
    {0},
};

static const MandelParams defaults = {.view_number = 1, .iterations = 256, .size = {1600, 1200}, .group = 4};

static Complex in_view(Complex bound, int64_t view_number) {
    return view_number == 1 ? bound : (Complex){bound.re * .015f + -.986f, bound.im * .015f + .30f};
}

static Status plan(Stage *stage, Error *error) {
    MandelParams *params = stage->params;
    Size size = params->size;
    Complex low = in_view((Complex){-2, -1}, params->view_number),
            high = in_view((Complex){1, 1}, params->view_number);
    params->view = (MandelView){
        .corner = low,
        .step = {(high.re - low.re) / (float)size.width, (high.im - low.im) / (float)size.height},
        .limit = (int32_t)params->iterations,
    };
    stage->out = stage->may_give_array
                     ? (Shape){.width = size.width, .height = size.height, .channels = 1, .type = SAMPLE_I32}
                     : picture_shape(size.width, size.height, 3, 255);
    return STATUS_OK;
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

static double cpu_cost(const Stage *stage) {
    /* Most orbits end early, by escaping or by repeating. */
    return .3 * sqrt((double)((const MandelParams *)stage->params)->iterations) / stage->out.channels;
}

const Op mandel_op = {
    .name = "mandel",
    .summary = "Draw the Mandelbrot set",
    .details = "Written straight to .npy, the result is each pixel's int32 count instead of the picture.",
    .examples = "gpuimg mandel --view 2 > m.ppm\n"
                "gpuimg mandel --iter 1000 --size 800x600 counts.npy",
    .kind = OP_SOURCE,
    .options = options,
    .params_size = sizeof(MandelParams),
    .defaults = &defaults,
    .plan = plan,
    .cpu = SIMD_TABLE(mandel),
    .cpu_cost = cpu_cost,
    .cpu_band_bytes = 32 << 10, /* rows differ widely in cost, and small bands even that out */
};
