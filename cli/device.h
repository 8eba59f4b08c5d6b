/* Picks the device. CUDA starts on a thread of its own, so that opening the input hides part of the wait. */
#pragma once

#include <pthread.h>

#include "cli/command.h"
#include "ops/core/backend.h"

typedef struct {
    DeviceChoice choice;
    Backend cpu, gpu;
    bool tries_gpu, starting;
    pthread_t starter;
    Status gpu_status;
    Error gpu_error;
} Device;

void device_start(Device *device, const Command *command);

/* Waits for the start. Falls back on the CPU unless a GPU was required. */
Status device_backend(Device *device, const Backend **backend, Error *error);

/* For a start that nobody waited for: CUDA must not be halfway up when the process exits. */
void device_finish_starting(Device *device);
