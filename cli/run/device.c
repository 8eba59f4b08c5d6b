#include "cli/run/device.h"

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

void device_open(Device *device, const Settings *settings, const Observer *observer) {
    *device = (Device){.choice = (DeviceChoice)settings->device,
                       .threads = (int)settings->threads,
                       .observer = observer,
                       .cpu = cpu_backend((Isa)settings->isa),
                       .lock = PTHREAD_MUTEX_INITIALIZER};
}

void device_expect(Device *device, int64_t images, bool touches_pixels) {
    DeviceChoice choice = device->choice;
    device->images_expected = images;
    if (device->gpu_state != GPU_UNWANTED || choice == DEVICE_CPU || (choice != DEVICE_GPU && !touches_pixels))
        return;
    device->is_server = server_open_backend(choice == DEVICE_GPU, &device->gpu);
    cuda_prepare();
    device->gpu_state = GPU_UNDECIDED;
    if (choice != DEVICE_AUTO) start_gpu(device);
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

static void fall_back(Device *device, const char *why) {
    device->gpu_state = GPU_FAILED;
    if (device->choice == DEVICE_GPU || !why) return;
    Error text;
    error_set(&text, "using the CPU, because the GPU %s: %s", why, device->gpu_error.cause);
    device->observer->warning(NULL, text.cause);
}

static bool choose_gpu(Device *device, Workload work) {
    if (device->gpu_state == GPU_UNWANTED || device->gpu_state == GPU_FAILED) return false;
    if (device->choice == DEVICE_AUTO && !gpu_pays(device, work.plan)) return false;
    if (device->gpu_state == GPU_UNDECIDED) start_gpu(device);
    device_finish_starting(device);
    if (device->gpu_status != STATUS_OK) fall_back(device, cuda_driver_is_present() ? "is unusable" : NULL);
    return device->gpu_state == GPU_STARTED;
}

Status device_backend(Device *device, Workload work, const Backend **backend, Error *error) {
    pthread_mutex_lock(&device->lock);
    bool on_gpu = choose_gpu(device, work);
    device->images_expected--;
    bool refused = !on_gpu && device->choice == DEVICE_GPU;
    if (refused) error_set(error, "no usable GPU: %s", device->gpu_error.cause);
    pthread_mutex_unlock(&device->lock);
    *backend = on_gpu ? &device->gpu : &device->cpu;
    return refused ? STATUS_NO_GPU : STATUS_OK;
}

Status device_check(Device *device, Error *error) {
    const Backend *unused = NULL;
    return device->choice == DEVICE_GPU ? device_backend(device, (Workload){0}, &unused, error) : STATUS_OK;
}

void device_give_up(Device *device, const Error *reason) {
    pthread_mutex_lock(&device->lock);
    if (device->gpu_state != GPU_FAILED) {
        device->gpu_error = *reason;
        fall_back(device, device->is_server ? NULL : "has failed");
    }
    pthread_mutex_unlock(&device->lock);
}
