#include "cli/run/settings.h"

#include <stdlib.h>

#include "ops/core/cores.h"
#include "ops/core/image.h"
#include "ops/core/simd.h"

#define FIELD(name) .offset = offsetof(Settings, name)

static const double DEFAULT_KEEP_WARM_SECONDS = 30;

const Settings default_settings = {.device = DEVICE_ANY};

static const char *const device_names[] = {"cpu", "gpu", "auto", NULL};

const Option settings_variables[] = {
    {"GPUIMG_DEVICE", .parse = parse_choice, FIELD(device), .choices = device_names,
     .help = "cpu, gpu or auto: the default device"},
    {"GPUIMG_KEEP_WARM", .parse = parse_real, FIELD(keep_warm), 0, 1e9,
     .help = "idle seconds before a server that a command starts leaves (30); 0 starts none"},
    {"GPUIMG_ISA", .parse = parse_choice, FIELD(isa), .choices = isa_names,
     .help = "plain, avx2 or avx512: the highest instruction set to use"},
    {"GPUIMG_BAND_ROWS", .parse = parse_integer, FIELD(band_rows), 1, MAX_SIDE,
     .help = "the rows in a band, for tests"},
    {0},
};

Status settings_resolve(Settings *settings, Error *error) {
    settings->isa = ISA_COUNT;
    settings->keep_warm = DEFAULT_KEEP_WARM_SECONDS;
    for (const Option *variable = settings_variables; variable->help; variable++) {
        const char *text = getenv(variable->name);
        if (text && *text &&
            variable->parse(variable, text, (char *)settings + variable->offset, error) != STATUS_OK)
            return FAIL_USAGE(error, "%s='%s': %s", variable->name, text, error->cause);
    }
    if (settings->cpu && settings->gpu) return FAIL_USAGE(error, "give --cpu or --gpu, not both");
    if (settings->automatic && (settings->cpu || settings->gpu))
        return FAIL_USAGE(error, "give --auto or a device, not both");
    if (settings->automatic) settings->device = DEVICE_AUTO;
    if (settings->cpu) settings->device = DEVICE_CPU;
    if (settings->gpu) settings->device = DEVICE_GPU;
    settings->isa = (int)min64(settings->isa, isa_best());
    settings->max_pixels_given = settings->max_pixels != 0;
    if (!settings->max_pixels_given) settings->max_pixels = DEFAULT_MAX_PIXELS;
    if (settings->threads == 0) settings->threads = usable_cores();
    return STATUS_OK;
}
