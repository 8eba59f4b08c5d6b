#include "cli/timing.h"

#include <stdio.h>
#include <string.h>

#include "ops/core/clock.h"

void time_log_add(TimeLog *log, const Plan *plan, const Timings *timings) {
    log->parts.set_up += timings->set_up;
    log->parts.read += timings->read;
    log->parts.upload += timings->upload;
    log->parts.download += timings->download;
    log->parts.write += timings->write;
    /* Plans differ from image to image, so stages are matched by name, in order. */
    for (int i = 0, slot = 0; i < plan->count; i++, slot++) {
        while (slot < log->name_count && strcmp(log->names[slot], plan->stages[i].name) != 0)
            slot++;
        if (slot >= MAX_STAGES) return;
        if (slot == log->name_count) log->names[log->name_count++] = plan->stages[i].name;
        log->parts.stages[slot] += timings->stages[i];
    }
}

static void print_part(const char *name, double ms) {
    fprintf(stderr, "%-10s %10.2f ms\n", name, ms);
}

void time_log_print(const TimeLog *log, const char *device) {
    fprintf(stderr, "%-10s %s\n", "device", device);
    print_part("start-up", log->parts.set_up);
    print_part("read", log->parts.read);
    print_part("upload", log->parts.upload);
    for (int i = 0; i < log->name_count; i++)
        print_part(log->names[i], log->parts.stages[i]);
    print_part("download", log->parts.download);
    print_part("write", log->parts.write);
    print_part("total", clock_ms() - log->started_at);
}
