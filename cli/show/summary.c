#include "cli/show/summary.h"

#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

static void print_passed_over(const PassedOver *passed) {
    int64_t listed = 0;
    fprintf(stderr, "passed over %" PRId64 " not named as images (", passed->count);
    for (int i = 0; i < MAX_EXTENSIONS_COUNTED && passed->kinds[i].count > 0; i++) {
        const char *extension = passed->kinds[i].extension;
        fprintf(stderr, "%s%" PRId64 " %s%s", i ? ", " : "", passed->kinds[i].count,
                *extension ? "." : "without extension", *extension ? show_name(extension).text : "");
        listed += passed->kinds[i].count;
    }
    if (listed < passed->count) fprintf(stderr, ", %" PRId64 " other", passed->count - listed);
    fprintf(stderr, ")");
}

void print_summary(const Totals *totals, double total_ms) {
    const PassedOver *passed = &totals->passed_over;
    int64_t inputs = totals->done + totals->skipped + totals->failed;
    bool is_wanted = totals->failed > 0 || inputs == 0 || (isatty(STDERR_FILENO) && inputs > 1);
    if (!passed->may_hold_images && !(totals->is_batch && is_wanted)) return;
    fprintf(stderr, "gpuimg: %" PRId64 " done, %" PRId64 " skipped, %" PRId64 " failed, in %.1f s%s",
            totals->done, totals->skipped, totals->failed, total_ms / 1000, passed->count ? "; " : "");
    if (passed->count) print_passed_over(passed);
    fprintf(stderr, "\n");
}

static void print_phase(const char *name, double ms) {
    fprintf(stderr, "%-10s %10.2f ms\n", name, ms);
}

static void print_codec_count(const char *name, const CodecCount *count) {
    if (count->on_card + count->by_library > 0)
        fprintf(stderr, "%-10s %" PRId64 " JPEG on the card, %" PRId64 " by libjpeg-turbo\n", name,
                (int64_t)count->on_card, (int64_t)count->by_library);
}

void print_times(const Runner *runner, double total_ms) {
    const Totals *totals = &runner->totals;
    const Timeline *timeline = &runner->timeline;
    const Phase *phases = timeline->phases;
    const char *cpu = runner->device.cpu.name;
    bool used_both = totals->used_gpu && totals->used_cpu;
    fprintf(stderr, "%-10s %s%s%s\n", "device", totals->used_gpu ? runner->device.gpu->name : cpu,
            used_both ? ", and " : "", used_both ? cpu : "");
    print_codec_count("decoded", &totals->decoded);
    print_codec_count("encoded", &totals->encoded);
    fprintf(stderr, "%-10s %s\n", "phases", "overlap: each counts while any thread is in it");
    print_phase("start-up", phases[PHASE_START_UP].ms);
    print_phase("plan", phases[PHASE_PLAN].ms);
    print_phase("read", phases[PHASE_READ].ms);
    print_phase("upload", phases[PHASE_UPLOAD].ms);
    for (int i = 0; i < timeline->op_count; i++)
        print_phase(phases[FIRST_OP_PHASE + i].name, phases[FIRST_OP_PHASE + i].ms);
    print_phase("download", phases[PHASE_DOWNLOAD].ms);
    print_phase("write", phases[PHASE_WRITE].ms);
    print_phase("other", total_ms - timeline->busy.ms);
    print_phase("total", total_ms);
}
