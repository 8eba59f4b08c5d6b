/* Picks the device: the CPU, the server's GPU, or a GPU that this process starts for itself. Either GPU starts
 * in the background, so that opening the input hides part of the wait. */
#pragma once

#include <pthread.h>

#include "cli/run/estimate.h"
#include "cli/run/observer.h"
#include "cli/run/settings.h"
#include "ops/engine/backend.h"

typedef struct {
    DeviceChoice choice;
    int threads;
    double keep_warm;
    const Observer *observer;
    Backend cpu, server, card;

    pthread_mutex_t lock; /* over the rest */
    enum { GPU_UNWANTED, GPU_UNDECIDED, GPU_STARTING, GPU_STARTED, GPU_FAILED } gpu_state;
    enum { NO_SERVER_YET, SERVER_CALLED, SERVER_RULED_OUT } server_state;
    const Backend *gpu; /* `server` or `card`, whichever was started last; NULL before that */
    bool must_pay;      /* the GPU gets only the images that it should finish sooner */
    int64_t images_expected;
    double saving_missed_ms; /* by the images that ran on the CPU because the GPU was cold */
    bool has_starter;
    pthread_t starter; /* it sets `card` and the next two */
    Status card_status;
    Error card_error;
} Device;

/* It starts nothing. */
void device_open(Device *device, const Settings *settings, const Observer *observer);

/* Announces some images, and starts the GPU unless that is ruled out or left to --auto. `touches_pixels` is
 * false if they are only read and written: a GPU that nobody has asked for is then used as --auto would use it.
 */
void device_expect(Device *device, int64_t images, bool touches_pixels);

/* Gives the back end for one piece of work. It waits for the GPU's start, and falls back on the CPU unless a
 * GPU was required. */
Status device_backend(Device *device, Workload work, const Backend **backend, Error *error);

/* For work that needs no device: fails only if a GPU was required and is unusable. */
Status device_check(Device *device, Error *error);

/* True if the next piece of work may go to the server, and so may have to be done again. */
bool device_may_be_server(Device *device);

/* Called after FAULT_SERVER_LOST or FAULT_DEVICE_LOST. After the first, later images start a GPU in this
 * process. After the second they go to the CPU, or fail if a GPU was required. */
void device_give_up(Device *device, const Error *reason);

/* Must be called before the process exits, which CUDA does not survive halfway through its start. */
void device_close(Device *device);
