/* Checks every SIMD variant and every kernel against plain C, byte for byte. Prints TAP.
 *
 *     parity [--cuda-only] [--quick] [--one-thread] [K/N] [TEXT]
 *
 * Without a GPU the kernels are skipped, but --cuda-only fails.
 * --quick tries a seventh of the inputs, for slow sanitizers. --one-thread runs bands one after another.
 * K/N keeps every Nth case from the Kth, and TEXT those that contain it. */
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "cuda/backend.h"
#include "tests/parity/cases.h"
#include "tests/parity/guard.h"
#include "tests/parity/inputs.h"
#include "tests/parity/trial.h"

enum { CUDA = ISA_COUNT, VARIANTS, SMALL_PIXELS = 5000, QUICK_STRIDE = 7, SPARSE_STRIDE = 3, BAND_THREADS = 3 };

typedef struct {
    const char *name;
    bool wanted;
    Status availability, status;
    Error why_not, error;
    Backend backend;
    GuardedBackend guarded;
    Executor whole, banded;
} Variant;

static Variant variants[VARIANTS];
static Bytes expected, actual;

static void open_variant(int index, bool wanted, int threads) {
    Variant *variant = &variants[index];
    variant->name = index == CUDA ? "cuda" : isa_names[index];
    variant->wanted = wanted;
    if (index == CUDA)
        variant->availability = cuda_open_backend(&variant->backend, &variant->why_not);
    else if (index > (int)isa_best())
        variant->availability = FAIL(&variant->why_not, "this processor lacks it");
    else
        variant->backend = cpu_backend((Isa)index);
    variant->guarded = guard_backend(&variant->backend);
    variant->whole = (Executor){.backend = &variant->guarded.base, .threads = 1, .band_rows = MAX_SIDE};
    variant->banded = (Executor){.backend = &variant->backend, .threads = threads};
}

static Status compare(const Trial *trial, Executor *executor, const char *how, Error *error) {
    TRY(run_trial(trial, executor, &actual, error));
    size_t at = 0;
    while (at < expected.size && at < actual.size && expected.data[at] == actual.data[at])
        at++;
    if (at == expected.size && at == actual.size) return STATUS_OK;
    return FAIL(error, "%s, it differs from plain C at byte %zu of %zu", how, at, expected.size);
}

static void check_variant(Variant *variant, const Trial *trial, int input) {
    const Shape *shape = &trial->shape;
    Error *error = &variant->error;
    variant->banded.band_rows = shape->height / (2 + input % 3) + 1;
    if (variant != &variants[ISA_PLAIN]) variant->status = compare(trial, &variant->whole, "whole", error);
    if (variant->status == STATUS_OK) variant->status = compare(trial, &variant->banded, "in bands", error);
    if (variant->status != STATUS_OK)
        error_set(error, "%" PRId64 "x%" PRId64 "x%d %s, maxval %u: %s", shape->width, shape->height,
                  shape->channels, sample_type_name(shape->type), shape->maxval, error->cause);
}

static void fill_in_size(const char *chain, const Shape *shape, char *text, size_t size) {
    const char *mark = strstr(chain, "SIZE");
    if (mark)
        snprintf(text, size, "%.*s%" PRId64 "x%" PRId64 "%s", (int)(mark - chain), chain, shape->width,
                 shape->height, mark + strlen("SIZE"));
    else
        snprintf(text, size, "%s", chain);
}

static bool is_source(const Case *test) {
    return strncmp(test->chain, "init", 4) == 0 || strncmp(test->chain, "mandel", 6) == 0;
}

static bool takes_input(const Case *test, const Shape *shape) {
    if (test->inputs == IMAGES) return !shape->is_list && shape->type != SAMPLE_I64;
    return test->inputs == NUMBERS || shape->type <= (test->inputs == INTEGERS ? SAMPLE_I64 : SAMPLE_U16);
}

static Status run_case(const Case *test, int stride, Error *error) {
    static Buffer pixels = {.memory = &host_memory};
    char chain[512];
    Trial trial = {.chain = chain};
    for (int input = 0; input_shape(input, &trial.shape); input += stride) {
        if (test->small_only && trial.shape.width * trial.shape.height > SMALL_PIXELS) continue;
        if (!takes_input(test, &trial.shape)) continue;
        if (is_source(test) && pixel_bytes(&trial.shape) > 1) continue;
        fill_in_size(test->chain, &trial.shape, chain, sizeof chain);
        TRY(buffer_reserve(&pixels, image_bytes(&trial.shape), error));
        input_pixels(input, &trial.shape, pixels.data);
        trial.pixels = pixels.data;
        trial.in_order = input % 5 < 2;
        TRY(run_trial(&trial, &variants[ISA_PLAIN].whole, &expected, error));
        for (Variant *variant = variants; variant < variants + VARIANTS; variant++)
            if (variant->wanted && variant->availability == STATUS_OK && variant->status == STATUS_OK)
                check_variant(variant, &trial, input);
    }
    return STATUS_OK;
}

static bool report_case(const Case *test, Status status, const Error *error, int *number) {
    bool all_passed = true;
    for (Variant *variant = variants; variant < variants + VARIANTS; variant++) {
        if (!variant->wanted) continue;
        bool passed = status == STATUS_OK && variant->status == STATUS_OK;
        printf("%s %d - %s [%s]", passed ? "ok" : "not ok", ++*number, test->chain,
               variant->backend.name[0] ? variant->backend.name : variant->name);
        if (!passed)
            printf("\n# %s", status == STATUS_OK ? variant->error.cause : error->cause);
        else if (variant->availability != STATUS_OK)
            printf(" # SKIP %s", variant->why_not.cause);
        printf("\n");
        variant->status = STATUS_OK;
        all_passed &= passed;
    }
    fflush(stdout);
    return all_passed;
}

int main(int argc, char **argv) {
    bool cuda_only = false, quick = false, passed = true;
    const char *filter = "";
    long share = 1, shares = 1;
    int threads = BAND_THREADS;
    for (int i = 1; i < argc; i++) {
        cuda_only |= strcmp(argv[i], "--cuda-only") == 0;
        quick |= strcmp(argv[i], "--quick") == 0;
        if (strcmp(argv[i], "--one-thread") == 0) threads = 1;
        char *end = NULL;
        long number = strtol(argv[i], &end, 10);
        if (*end == '/')
            share = number, shares = max64(strtol(end + 1, NULL, 10), 1);
        else if (argv[i][0] != '-')
            filter = argv[i];
    }
    for (int i = 0; i < VARIANTS; i++)
        open_variant(i, i == CUDA || !cuda_only, threads);
    if (cuda_only && variants[CUDA].availability != STATUS_OK) {
        printf("not ok - --cuda-only needs a GPU: %s\n", variants[CUDA].why_not.cause);
        return 1;
    }
    int number = 0;
    for (const Case *test = cases; test->chain; test++) {
        if (!strstr(test->chain, filter) || (test - cases) % shares != share - 1) continue;
        Error error;
        passed &= report_case(test,
                              run_case(test,
                                       quick          ? QUICK_STRIDE
                                       : test->sparse ? SPARSE_STRIDE
                                                      : 1,
                                       &error),
                              &error, &number);
    }
    printf("1..%d\n", number);
    return passed && number > 0 ? 0 : 1;
}
