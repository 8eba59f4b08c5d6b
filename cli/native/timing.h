/* --time: adds up where the milliseconds go, and prints it. */
#pragma once

#include "ops/engine/executor.h"

typedef struct {
    int64_t decoded_on_gpu;
    const char *device; /* of the last image */
    double started_at;
    Timings parts; /* its stages are in the order of `names` */
    const char *names[MAX_STAGES];
    int name_count;
} TimeLog;

void time_log_add(TimeLog *log, const Plan *plan, const Timings *timings);
void time_log_merge(TimeLog *log, const TimeLog *other, double weight);
void time_log_print(const TimeLog *log);
