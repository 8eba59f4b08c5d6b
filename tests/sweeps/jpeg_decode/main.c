/* Our JPEG decoders, the kernels and the CPU's strips, against libjpeg-turbo, over seeded files. It prints TAP.
 *
 * SWEEP_EFFORT=N tries N times as many files as the shim does by default; a fraction suits the slowest
 * sanitizers. */
#include "cuda/backend.h"
#include "tests/sweeps/jpeg_decode/files.h"
#include "tests/sweeps/jpeg_decode/strips.h"

enum { CARD_EFFORT = 10 };

typedef struct {
    Trial trial;
    Random random;
    double effort;
    int outcomes[OUTCOME_WRONG + 1], failures; /* in the current test */
} Sweep;

/* Sets of outcomes. */
enum { EQUAL = 1 << OUTCOME_EQUAL, NOT_SPLIT = 1 << OUTCOME_NOT_SPLIT, DECLINED = 1 << OUTCOME_DECLINED };

static int random_eighths(Sweep *sweep) {
    return 1 << min64(random_below(&sweep->random, 5), 3);
}

static void report_failure(Sweep *sweep, const char *decoder, const FileKind *kind, const Bytes *file,
                           int eighths, const char *cause) {
    if (sweep->failures++ < 10)
        printf(
            "# %s, %dx%d at %d/8, sampling %x, quality %d, restart %d, content %d, tables %d, coding %d, %zu "
            "bytes: %s\n",
            decoder, kind->width, kind->height, eighths, kind->sampling, kind->quality, kind->restart_interval,
            kind->content, kind->tables, kind->coding, file->size, cause);
}

/* Runs the file, and frees it. `allowed` is for the kernels; the strips must decode all that those do. */
static void expect(Sweep *sweep, const FileKind *kind, Bytes *file, int eighths, int allowed) {
    Error error;
    if (random_below(&sweep->random, 2)) trial_free_buffers(&sweep->trial);
    Outcome outcome = trial_run(&sweep->trial, file->data, file->size, eighths, &error);
    sweep->outcomes[outcome]++;
    /* Noise at the highest qualities has hardly any end-of-block symbols to fall into step on. */
    if (kind->content == CONTENT_NOISE && kind->quality >= 98 && file->size > 128 << 10 &&
        sweep->trial.verdict == JPEG_SLOW_TO_SYNCHRONISE)
        allowed |= DECLINED;
    if (!(allowed >> outcome & 1))
        report_failure(sweep, "kernels", kind, file, eighths,
                       outcome == OUTCOME_EQUAL ? "decoded" : error.cause);
    Outcome on_cpu = run_strips(file->data, file->size, eighths, random_below(&sweep->random, 1 << 20), &error);
    if (on_cpu == OUTCOME_WRONG || (outcome == OUTCOME_EQUAL && on_cpu != OUTCOME_EQUAL))
        report_failure(sweep, "strips", kind, file, eighths, error.cause);
    bytes_free(file);
}

static void expect_kind(Sweep *sweep, FileKind kind, int eighths, int allowed) {
    Bytes file = write_file(&kind, &sweep->random);
    expect(sweep, &kind, &file, eighths, allowed);
}

static void tiny_files(Sweep *sweep) {
    static const int samplings[] = {0x221111, 0x211111, 0x121111};
    for (size_t s = 0; s < COUNT_OF(samplings); s++)
        for (int eighths = 1; eighths <= 8; eighths *= 2)
            for (int side = 1; side <= 18; side++)
                if (random_below(&sweep->random, 100) < 100 * sweep->effort)
                    expect_kind(sweep, (FileKind){side, 19 - side, samplings[s], 90, .content = CONTENT_NOISE},
                                eighths, EQUAL);
}

static void ordinary_files(Sweep *sweep) {
    for (int i = 0; i < 400 * sweep->effort; i++) {
        FileKind kind = random_kind(&sweep->random, i % 10 == 0 ? 500 : 170);
        Bytes file = write_file(&kind, &sweep->random);
        if (i % 7 == 0) add_fill_bytes(&file, &sweep->random);
        if (i % 3 == 0) add_trailer(&file, &sweep->random);
        expect(sweep, &kind, &file, random_eighths(sweep), EQUAL);
    }
}

static void large_files(Sweep *sweep) {
    expect_kind(sweep, (FileKind){65500, 3, 0x221111, 75}, 8, EQUAL);
    expect_kind(sweep, (FileKind){3, 65500, 0x211111, 75, .restart_interval = 1}, 4, EQUAL);
    /* This one has more slabs than a thread block has threads. */
    if (sweep->effort >= 1) expect_kind(sweep, (FileKind){1700, 1300, 0x111111, 98}, 1, EQUAL);
    for (int i = 0; i < 4 * sweep->effort; i++)
        expect_kind(sweep, random_kind(&sweep->random, sweep->effort > 1 ? 3000 : 1200), random_eighths(sweep),
                    EQUAL);
}

/* Noise at quality 100 has few landmarks, and flat pictures repeat exactly. */
static void slow_files(Sweep *sweep) {
    for (int i = 0; i < 3 * sweep->effort; i++) {
        expect_kind(sweep, (FileKind){100 + i, 120, 0x111111, 100, .content = CONTENT_NOISE}, 8, EQUAL);
        expect_kind(sweep, (FileKind){1600, 1500 + i, 0x221111, 75, .content = CONTENT_FLAT}, 1, EQUAL);
    }
}

static void files_without_landmarks(Sweep *sweep) {
    Bytes file = write_file_without_landmarks(sweep->effort < 1 ? 8 : 37, &sweep->random);
    expect(sweep, &(FileKind){0}, &file, 8, EQUAL);
    if (sweep->effort < 1) return;
    file = write_file_without_landmarks(80, &sweep->random);
    expect(sweep, &(FileKind){0}, &file, 8, DECLINED);
    sweep->failures += sweep->trial.verdict != JPEG_SLOW_TO_SYNCHRONISE;
}

static void edited_files(Sweep *sweep, int count, void (*edit)(Bytes *, Random *)) {
    for (int i = 0; i < count * sweep->effort; i++) {
        FileKind kind = random_kind(&sweep->random, i % 20 == 0 ? 400 : 60);
        Bytes file = write_file(&kind, &sweep->random);
        edit(&file, &sweep->random);
        expect(sweep, &kind, &file, random_eighths(sweep), EQUAL | NOT_SPLIT | DECLINED);
    }
    sweep->failures += sweep->outcomes[OUTCOME_EQUAL] == 0 || sweep->outcomes[OUTCOME_DECLINED] == 0;
}

static void damaged_files(Sweep *sweep) {
    edited_files(sweep, 700, damage);
}

static void extreme_files(Sweep *sweep) {
    edited_files(sweep, 250, amplify);
}

static void unusual_files(Sweep *sweep) {
    static const int samplings[] = {0x411111, 0x311111, 0x141111, 0x112222, 0x222111};
    for (Coding coding = CODING_PROGRESSIVE; coding < CODINGS; coding++)
        expect_kind(sweep, (FileKind){40, 30, 0x111111, 75, .coding = coding}, 8, NOT_SPLIT);
    for (size_t s = 0; s < COUNT_OF(samplings); s++)
        expect_kind(sweep, (FileKind){40, 30, samplings[s], 75}, 8, NOT_SPLIT);
    expect_kind(sweep, (FileKind){40, 30, 0x221111, 75}, 3, NOT_SPLIT);
}

static const struct {
    const char *name;
    void (*run)(Sweep *sweep);
} tests[] = {
    {"every tiny size decodes to the library's pixels", tiny_files},
    {"ordinary files decode to the library's pixels", ordinary_files},
    {"large files decode to the library's pixels", large_files},
    {"files that synchronise slowly decode to the library's pixels", slow_files},
    {"a file that never synchronises is decoded if short, and given up if long", files_without_landmarks},
    {"damaged files are declined, unless the library agrees and is silent", damaged_files},
    {"extreme coefficients are declined, unless the library agrees", extreme_files},
    {"unusual files are left to the CPU", unusual_files},
};

static bool run_tests(const Backend *backend) {
    const char *effort = getenv("SWEEP_EFFORT");
    Sweep sweep = {.effort = effort ? strtod(effort, NULL) : strstr(backend->name, "shim") ? 1 : CARD_EFFORT};
    Error error;
    if (trial_open(&sweep.trial, backend, &error) != STATUS_OK)
        return printf("not ok - %s\n", error.cause), false;
    bool all_passed = true;
    for (size_t i = 0; i < COUNT_OF(tests); i++) {
        sweep = (Sweep){sweep.trial, {i}, sweep.effort};
        tests[i].run(&sweep);
        printf("%s - %s (%d equal, %d not split, %d declined)\n", sweep.failures ? "not ok" : "ok",
               tests[i].name, sweep.outcomes[OUTCOME_EQUAL], sweep.outcomes[OUTCOME_NOT_SPLIT],
               sweep.outcomes[OUTCOME_DECLINED]);
        all_passed &= sweep.failures == 0;
    }
    trial_close(&sweep.trial);
    return all_passed;
}

int main(void) {
    Backend backend;
    Error error = {0};
    if (cuda_open_backend(&backend, &error) != STATUS_OK) {
        printf("ok - JPEG decoding on the card # SKIP %s\n", error.cause);
        return 0;
    }
    return !run_tests(&backend);
}
