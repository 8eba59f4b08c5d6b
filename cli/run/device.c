#include "cli/run/device.h"

#include "cli/server/background.h"
#include "cli/server/client.h"
#include "cuda/backend.h"

/* The round trips to a background server cost each image about 0.04 ms, so this many outweigh a start of CUDA.
 */
enum { TOO_MANY_FOR_A_SERVER = 10000 };

static void *start_card(void *context) {
    Device *device = context;
    device->card_status = cuda_open_backend(&device->card, &device->card_error);
    return NULL;
}

static bool call_server(Device *device, bool may_start) {
    if (device->server_state != SERVER_RULED_OUT && link_open(device->keep_warm, may_start))
        device->server_state = SERVER_CALLED;
    return device->server_state == SERVER_CALLED;
}

/* Reads the answer of the server that was called, and rules out one that will never do. */
static bool server_is_ready(Device *device, bool waits) {
    if (device->server_state != SERVER_CALLED) return false;
    Greeting greeting;
    ServerState state = link_state(waits, &greeting);
    if (state == SERVER_STARTING) return false;
    if (state == SERVER_READY && (greeting.has_gpu || device->choice != DEVICE_GPU)) {
        device->server = server_backend(&greeting);
        return true;
    }
    link_close();
    device->server_state = SERVER_RULED_OUT;
    return false;
}

static void start_gpu(Device *device) {
    device->gpu_state = GPU_STARTING;
    if (!call_server(device, true))
        device->has_starter = pthread_create(&device->starter, NULL, start_card, device) == 0;
}

static void join_starter(Device *device) {
    if (device->has_starter) pthread_join(device->starter, NULL);
    device->has_starter = false;
}

static void fall_back(Device *device, const char *why) {
    device->gpu_state = GPU_FAILED;
    if (device->choice == DEVICE_GPU || !why) return;
    Error text;
    error_set(&text, "using the CPU, because the GPU %s: %s", why, device->card_error.cause);
    device->observer->warning(NULL, text.cause);
}

static void wait_for_gpu(Device *device) {
    device->gpu_state = GPU_STARTED;
    device->gpu = server_is_ready(device, true) ? &device->server : &device->card;
    if (device->gpu == &device->server) return;
    if (!device->has_starter) start_card(device);
    join_starter(device);
    if (device->card_status != STATUS_OK) fall_back(device, cuda_driver_is_present() ? "is unusable" : NULL);
}

void device_open(Device *device, const Settings *settings, const Observer *observer) {
    *device = (Device){.choice = (DeviceChoice)settings->device,
                       .threads = (int)settings->threads,
                       .keep_warm = settings->keep_warm,
                       .observer = observer,
                       .cpu = cpu_backend((Isa)settings->isa),
                       .lock = PTHREAD_MUTEX_INITIALIZER};
}

void device_expect(Device *device, int64_t images, bool touches_pixels) {
    DeviceChoice choice = device->choice;
    device->images_expected = images;
    device->must_pay = choice == DEVICE_AUTO || (choice == DEVICE_ANY && !touches_pixels);
    if (choice == DEVICE_CPU || device->gpu_state > GPU_UNDECIDED) return;
    cuda_prepare(images);
    if (images >= TOO_MANY_FOR_A_SERVER) device->keep_warm = 0;
    device->gpu_state = GPU_UNDECIDED;
    if (device->must_pay)
        call_server(device, false);
    else
        start_gpu(device);
}

static bool outweighs_start(Device *device, double saving_ms) {
    if (device->gpu_state != GPU_UNDECIDED || saving_ms > CUDA_START_MS) return true;
    return saving_ms > SERVER_START_MS && server_is_ready(device, false);
}

/* A stream's length is unknown, so CUDA also starts once the frames so far would have paid for it. */
static bool gpu_pays(Device *device, Workload work) {
    double saving = gpu_saving_ms(work, device->threads, device->cpu.isa, device->images_expected > 1);
    if (saving <= 0) return false;
    if (outweighs_start(device, device->saving_missed_ms + saving * (double)max64(device->images_expected, 1)))
        return true;
    device->saving_missed_ms += saving;
    return false;
}

static bool choose_gpu(Device *device, Workload work) {
    if (device->gpu_state == GPU_UNWANTED || device->gpu_state == GPU_FAILED) return false;
    if (device->must_pay && !gpu_pays(device, work)) return false;
    if (device->gpu_state == GPU_UNDECIDED) start_gpu(device);
    if (device->gpu_state == GPU_STARTING) wait_for_gpu(device);
    return device->gpu_state == GPU_STARTED;
}

Status device_backend(Device *device, Workload work, const Backend **backend, Error *error) {
    pthread_mutex_lock(&device->lock);
    bool on_gpu = choose_gpu(device, work);
    device->images_expected--;
    *backend = on_gpu ? device->gpu : &device->cpu;
    bool refused = !on_gpu && device->choice == DEVICE_GPU;
    if (refused) error_set(error, "no usable GPU: %s", device->card_error.cause);
    pthread_mutex_unlock(&device->lock);
    return refused ? STATUS_NO_GPU : STATUS_OK;
}

Status device_check(Device *device, Error *error) {
    const Backend *unused = NULL;
    return device->choice == DEVICE_GPU ? device_backend(device, (Workload){0}, &unused, error) : STATUS_OK;
}

bool device_may_be_server(Device *device) {
    pthread_mutex_lock(&device->lock);
    bool is_called = device->server_state == SERVER_CALLED;
    pthread_mutex_unlock(&device->lock);
    return is_called;
}

void device_give_up(Device *device, const Error *reason) {
    pthread_mutex_lock(&device->lock);
    if (reason->fault == FAULT_SERVER_LOST && device->server_state == SERVER_CALLED) {
        device->server_state = SERVER_RULED_OUT;
        device->gpu_state = GPU_UNDECIDED;
    } else if (reason->fault == FAULT_DEVICE_LOST && device->gpu_state != GPU_FAILED) {
        device->card_error = *reason;
        fall_back(device, "has failed");
    }
    pthread_mutex_unlock(&device->lock);
}

void device_close(Device *device) {
    join_starter(device);
    bool found_it_cold = device->gpu_state == GPU_UNDECIDED && device->server_state == NO_SERVER_YET;
    if (found_it_cold && device->saving_missed_ms > WORTH_A_SERVER_MS)
        wish_for_background_server(device->keep_warm);
}
