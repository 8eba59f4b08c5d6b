#include "cli/device.h"

#include <stdio.h>

#include "cuda/backend.h"

static void *start_cuda(void *context) {
    Device *device = context;
    device->gpu_status = cuda_open_backend(&device->gpu, &device->gpu_error);
    return NULL;
}

static bool needs_device(const Command *command) {
    for (int i = 0; i < command->step_count; i++)
        if (!command->steps[i].op->needs_no_device) return true;
    return false;
}

void device_start(Device *device, const Command *command) {
    DeviceChoice choice = (DeviceChoice)command->settings.device;
    *device = (Device){.choice = choice,
                       .cpu = cpu_backend((Isa)command->settings.isa),
                       .tries_gpu = choice == DEVICE_GPU || (choice == DEVICE_ANY && needs_device(command))};
    if (!device->tries_gpu) return;
    cuda_prepare();
    device->starting = pthread_create(&device->starter, NULL, start_cuda, device) == 0;
    if (!device->starting) start_cuda(device);
}

void device_finish_starting(Device *device) {
    if (device->starting) pthread_join(device->starter, NULL);
    device->starting = false;
}

Status device_backend(Device *device, const Backend **backend, Error *error) {
    device_finish_starting(device);
    if (device->tries_gpu && device->gpu_status != STATUS_OK) {
        if (device->choice == DEVICE_GPU) {
            error_set(error, "no usable GPU: %s", device->gpu_error.cause);
            return STATUS_NO_GPU;
        }
        if (cuda_driver_is_present())
            fprintf(stderr, "gpuimg: warning: using the CPU, because the GPU is unusable: %s\n",
                    device->gpu_error.cause);
        device->tries_gpu = false;
    }
    *backend = device->tries_gpu ? &device->gpu : &device->cpu;
    return STATUS_OK;
}
