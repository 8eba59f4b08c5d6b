#include "cli/native/timing.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

#include "ops/core/clock.h"

static void add_parts(TimeLog *log, const char *const *names, int count, const Timings *timings,
                      double weight) {
    log->parts.set_up += weight * timings->set_up;
    log->parts.read += weight * timings->read;
    log->parts.upload += weight * timings->upload;
    log->parts.download += weight * timings->download;
    log->parts.write += weight * timings->write;
    /* Plans differ from image to image, so stages are matched by name, in order. */
    for (int i = 0, slot = 0; i < count; i++, slot++) {
        while (slot < log->name_count && strcmp(log->names[slot], names[i]) != 0)
            slot++;
        if (slot >= MAX_STAGES) return;
        if (slot == log->name_count) log->names[log->name_count++] = names[i];
        log->parts.stages[slot] += weight * timings->stages[i];
    }
}

void time_log_add(TimeLog *log, const Plan *plan, const Timings *timings) {
    const char *names[MAX_STAGES];
    for (int i = 0; i < plan->count; i++)
        names[i] = plan->stages[i].name;
    add_parts(log, names, plan->count, timings, 1);
}

void time_log_merge(TimeLog *log, const TimeLog *other, double weight) {
    log->decoded_on_gpu += other->decoded_on_gpu;
    if (other->device) log->device = other->device;
    add_parts(log, other->names, other->name_count, &other->parts, weight);
}

static void print_part(const char *name, double ms) {
    fprintf(stderr, "%-10s %10.2f ms\n", name, ms);
}

void time_log_print(const TimeLog *log) {
    fprintf(stderr, "%-10s %s\n", "device", log->device);
    if (log->decoded_on_gpu) fprintf(stderr, "%-10s %" PRId64 " decoded\n", "nvJPEG", log->decoded_on_gpu);
    print_part("start-up", log->parts.set_up);
    print_part("read", log->parts.read);
    print_part("upload", log->parts.upload);
    for (int i = 0; i < log->name_count; i++)
        print_part(log->names[i], log->parts.stages[i]);
    print_part("download", log->parts.download);
    print_part("write", log->parts.write);
    print_part("total", clock_ms() - log->started_at);
}
