#include "cli/run/device.h"

#include <stdio.h>

#include "cli/run/estimate.h"
#include "cli/server/client.h"
#include "cuda/backend.h"

static void *start_cuda(void *context) {
    Device *device = context;
    device->gpu_status = cuda_open_backend(&device->gpu, &device->gpu_error);
    return NULL;
}

static void start_gpu(Device *device) {
    device->gpu_state = GPU_STARTED;
    if (device->is_server) return;
    if (pthread_create(&device->starter, NULL, start_cuda, device) == 0)
        device->gpu_state = GPU_STARTING;
    else
        start_cuda(device);
}

static bool needs_device(const Command *command) {
    for (int i = 0; i < command->step_count; i++)
        if (!command->steps[i].op->needs_no_device) return true;
    return false;
}

void device_start(Device *device, const Command *command, int64_t images_expected) {
    const Settings *settings = &command->settings;
    DeviceChoice choice = (DeviceChoice)settings->device;
    *device = (Device){.choice = choice,
                       .threads = (int)settings->threads,
                       .cpu = cpu_backend((Isa)settings->isa),
                       .lock = PTHREAD_MUTEX_INITIALIZER,
                       .wants_codec = false,
                       .images_expected = images_expected};
    if (choice == DEVICE_CPU || (choice != DEVICE_GPU && !device->wants_codec && !needs_device(command)))
        return;
    /* nvJPEG works in this process's own CUDA context. */
    device->is_server = !device->wants_codec && server_open_backend(choice == DEVICE_GPU, &device->gpu);
    /* Its hardware needs a queue for each engine, and with one is five times slower. */
    if (!device->wants_codec) cuda_prepare();
    device->gpu_state = GPU_UNDECIDED;
    if (choice != DEVICE_AUTO || device->wants_codec) start_gpu(device);
}

void device_finish_starting(Device *device) {
    if (device->gpu_state != GPU_STARTING) return;
    pthread_join(device->starter, NULL);
    device->gpu_state = GPU_STARTED;
}

/* A stream's length is unknown, so CUDA also starts once the frames so far would have paid for it. */
static bool gpu_pays(Device *device, const Plan *plan) {
    double saving = gpu_saving_ms(plan, device->threads, device->cpu.isa, device->images_expected > 1);
    double start_up = device->gpu_state != GPU_UNDECIDED ? 0
                      : device->is_server                ? SERVER_START_MS
                                                         : CUDA_START_MS;
    if (saving <= 0) return false;
    if (device->saving_missed_ms + saving * (double)max64(device->images_expected, 1) > start_up) return true;
    device->saving_missed_ms += saving;
    return false;
}

static void warn_once(Device *device) {
    if (device->gpu_status != STATUS_OK) {
        device->gpu_state = GPU_FAILED;
        if (device->choice != DEVICE_GPU && cuda_driver_is_present())
            fprintf(stderr, "gpuimg: warning: using the CPU, because the GPU is unusable: %s\n",
                    device->gpu_error.cause);
    } else if (device->wants_codec && !device->has_codec) {
        fprintf(stderr, "gpuimg: warning: using libjpeg-turbo, because %s\n", device->codec_error.cause);
        device->wants_codec = false;
    }
}

static bool choose_gpu(Device *device, const Plan *plan) {
    if (device->gpu_state == GPU_UNWANTED || device->gpu_state == GPU_FAILED) return false;
    if (device->choice == DEVICE_AUTO && !device->wants_codec && plan && !gpu_pays(device, plan)) return false;
    if (device->gpu_state == GPU_UNDECIDED) start_gpu(device);
    device_finish_starting(device);
    warn_once(device);
    return device->gpu_state == GPU_STARTED;
}

Status device_backend(Device *device, const Plan *plan, const Backend **backend, Error *error) {
    pthread_mutex_lock(&device->lock);
    bool on_gpu = choose_gpu(device, plan);
    if (plan) device->images_expected--;
    bool refused = !on_gpu && device->choice == DEVICE_GPU;
    if (refused) error_set(error, "no usable GPU: %s", device->gpu_error.cause);
    pthread_mutex_unlock(&device->lock);
    *backend = on_gpu ? &device->gpu : &device->cpu;
    return refused ? STATUS_NO_GPU : STATUS_OK;
}

void device_give_up(Device *device, const Error *reason) {
    pthread_mutex_lock(&device->lock);
    device->gpu_state = GPU_FAILED;
    device->gpu_error = *reason;
    pthread_mutex_unlock(&device->lock);
}
