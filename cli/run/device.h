/* Picks the device. CUDA starts on a thread of its own, so that opening the input hides part of the wait. */
#pragma once

#include <pthread.h>

#include "cli/native/command.h"
#include "ops/engine/backend.h"

typedef struct {
    DeviceChoice choice;
    int threads;
    Backend cpu, gpu;
    pthread_mutex_t lock; /* over the rest */
    enum { GPU_UNWANTED, GPU_UNDECIDED, GPU_STARTING, GPU_STARTED, GPU_FAILED } gpu_state;
    bool is_server, wants_codec, has_codec;
    int64_t images_expected;
    double saving_missed_ms; /* by the images that --auto has run on the CPU */
    pthread_t starter;
    Status gpu_status;
    Error gpu_error, codec_error;
} Device;

void device_start(Device *device, const Command *command, int64_t images_expected);

/* The back end for one image. It waits for the start, and falls back on the CPU unless a GPU was required.
 * Only --auto looks at the plan. */
Status device_backend(Device *device, const Plan *plan, const Backend **backend, Error *error);

/* Later images go to the CPU, or fail if a GPU was required. */
void device_give_up(Device *device, const Error *reason);

/* For a start that nobody waited for: CUDA must not be halfway up when the process exits. */
void device_finish_starting(Device *device);
