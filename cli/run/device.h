/* Picks the device. CUDA starts on a thread of its own, so that opening the input hides part of the wait. */
#pragma once

#include <pthread.h>

#include "cli/run/observer.h"
#include "cli/run/settings.h"
#include "ops/engine/backend.h"
#include "ops/engine/plan.h"

typedef struct {
    DeviceChoice choice;
    int threads;
    const Observer *observer;
    Backend cpu, gpu;
    pthread_mutex_t lock; /* over the rest */
    enum { GPU_UNWANTED, GPU_UNDECIDED, GPU_STARTING, GPU_STARTED, GPU_FAILED } gpu_state;
    bool is_server;
    int64_t images_expected;
    double saving_missed_ms; /* by the images that --auto has run on the CPU */
    pthread_t starter;
    Status gpu_status;
    Error gpu_error;
} Device;

/* The work that a device is wanted for. */
typedef struct {
    const Plan *plan;
    bool card_can_decode, card_can_encode; /* the input's format and the result's have codecs on the card */
} Workload;

/* It starts nothing. */
void device_open(Device *device, const Settings *settings, const Observer *observer);

/* Announces some images, and starts the GPU unless that is ruled out or left to --auto. `touches_pixels` is
 * false if they are only read and written, which is not worth a GPU that nobody has asked for. */
void device_expect(Device *device, int64_t images, bool touches_pixels);

/* Gives the back end for one piece of work. It waits for the GPU's start, and falls back on the CPU unless a
 * GPU was required. */
Status device_backend(Device *device, Workload work, const Backend **backend, Error *error);

/* For work that needs no device: fails only if a GPU was required and is unusable. */
Status device_check(Device *device, Error *error);

/* Called when the GPU has failed for good. Later images go to the CPU, or fail if a GPU was required. */
void device_give_up(Device *device, const Error *reason);

/* For a start that nobody waited for: CUDA must not be halfway up when the process exits. */
void device_finish_starting(Device *device);
