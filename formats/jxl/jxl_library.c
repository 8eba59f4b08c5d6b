#include "formats/jxl/jxl_library.h"

#include "ops/core/pool.h"

#define QUOTE(number) #number
#define DOTTED(major, minor) QUOTE(major) "." QUOTE(minor)
#define ABI DOTTED(JPEGXL_MAJOR_VERSION, JPEGXL_MINOR_VERSION)

struct Libjxl libjxl;
Library jxl_library = {.purpose = "JPEG XL",
                       .soname = "libjxl.so." ABI,
                       .package = "libjxl" ABI,
                       LIBRARY_FUNCTIONS(JXL_FUNCTIONS, libjxl)};

typedef struct {
    void *state;
    JxlParallelRunFunction task;
    _Atomic int64_t next;
    int64_t end;
} Tasks;

static void run_tasks(void *context, int thread) {
    Tasks *tasks = context;
    for (int64_t index; (index = tasks->next++) < tasks->end;)
        tasks->task(tasks->state, (uint32_t)index, (size_t)thread);
}

JxlParallelRetCode jxl_run_on_pool(void *most_threads, void *state, JxlParallelRunInit prepare,
                                   JxlParallelRunFunction task, uint32_t first, uint32_t end) {
    int threads = (int)clamp64((int64_t)end - first, 1, max64(*(const int *)most_threads, 1));
    JxlParallelRetCode code = prepare(state, (size_t)threads);
    if (code == 0) pool_run(threads, run_tasks, &(Tasks){state, task, first, end});
    return code;
}

JxlPixelFormat jxl_pixel_format(const Shape *shape) {
    return (JxlPixelFormat){(uint32_t)shape->channels,
                            shape->type == SAMPLE_U16 ? JXL_TYPE_UINT16 : JXL_TYPE_UINT8, JXL_NATIVE_ENDIAN};
}

void jxl_rescale(const Shape *shape, uint8_t *pixels, uint32_t old_maxval, uint32_t new_maxval) {
    if (shape->type != SAMPLE_U16 || old_maxval == new_maxval) return;
    for (int64_t i = 0; i < row_samples(shape) * shape->height; i++)
        put_sample(pixels, i, true, rescale_sample(get_sample(pixels, i, true), old_maxval, new_maxval));
}
