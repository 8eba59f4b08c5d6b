#include "cli/native/settings.h"

#include <stdlib.h>

#include "ops/core/cores.h"
#include "ops/core/pool.h"
#include "ops/core/simd.h"

#define FIELD(name) .offset = offsetof(Settings, name)

static Status parse_shard(const Option *option, const char *text, void *field, Error *error) {
    Shard *shard = field;
    if (scan_whole_number(&text, &shard->number) && *text++ == '/' && scan_whole_number(&text, &shard->count) &&
        !*text && shard->number >= 1 && shard->number <= shard->count)
        return STATUS_OK;
    return FAIL_USAGE(error, "expected K/N with K from 1 to N, such as 1/4");
}

static const char *const codecs[] = {"cpu", "gpu", NULL};

const Option settings_options[] = {
    {"cpu", FIELD(cpu), .help = "use the CPU and never start CUDA"},
    {"gpu", FIELD(gpu), .help = "use CUDA, or exit with status 3"},
    {"auto", FIELD(automatic), .help = "use whichever should finish first"},
    {"threads", 0, "N", parse_integer, FIELD(threads), 1, MAX_THREADS,
     .help = "default: the cores that this process may use"},
    {"time", FIELD(time), .help = "print the device and where the milliseconds went"},
    {"format", 0, "F", parse_text, FIELD(format),
     .help = "the output format; default: OUT's extension, else Netpbm"},
    {"quality", 0, "Q", parse_integer, FIELD(quality), 1, 100, .help = "of JPEG output, 1 to 100 (default 90)"},
    {"no-auto-orient", FIELD(no_auto_orient),
     .help = "keep the stored order of the pixels, whatever EXIF says"},
    {"plain", FIELD(plain), .help = "write Netpbm as ASCII"},
    {"background", 0, "C", parse_color, FIELD(background),
     .help = "what alpha is flattened on for a format without it (default white)"},
    {"json", FIELD(json), .help = "print a report as one JSON object a line"},
    {"max-pixels", 0, "N", parse_integer, FIELD(max_pixels), 1, 0x1p52,
     .help = "refuse a larger input or result (default 2^34)"},
    {"out-dir", 0, "DIR", parse_text, FIELD(out_dir),
     .help = "take every path as an input, and write the results there"},
    {"files-from", 0, "FILE", parse_text, FIELD(files_from),
     .help = "also take the inputs listed there, one a line; '-' is standard input"},
    {"null", '0', FIELD(null), .help = "that list is separated by zero bytes, as from find -print0"},
    {"recursive", FIELD(recursive), .help = "take the images in folders, and keep their tree"},
    {"skip-existing", FIELD(skip_existing), .help = "leave out inputs whose result is already there"},
    {"shard", 0, "K/N", parse_shard, FIELD(shard), .help = "take only share K of N of the inputs, K from 1"},
    {"memory", 0, "MB", parse_integer, FIELD(memory_mb), 1, 0x1p40,
     .help = "for the images that a batch has in hand (default: a quarter of RAM)"},
    {"codec", 0, "cpu|gpu", parse_choice, FIELD(codec), .choices = codecs,
     .help = "gpu reads and writes JPEG with nvJPEG, whose pixels differ slightly"},
    {"help", FIELD(help), .help = "print help, for the op if one is named"},
    {"version", FIELD(version), .help = "print the version and what is built in"},
    {0},
};

const Settings default_settings = {.quality = 90, .background = {255, 255, 255, false}, .device = DEVICE_ANY};

static const char *const device_names[] = {"cpu", "gpu", "auto", NULL};

const Option settings_variables[] = {
    {"GPUIMG_DEVICE", .parse = parse_choice, FIELD(device), .choices = device_names,
     .help = "cpu, gpu or auto: the default device"},
    {"GPUIMG_ISA", .parse = parse_choice, FIELD(isa), .choices = isa_names,
     .help = "plain, avx2 or avx512: the highest instruction set to use"},
    {"GPUIMG_BAND_ROWS", .parse = parse_integer, FIELD(band_rows), 1, MAX_SIDE,
     .help = "the rows in a band, for tests"},
    {0},
};

Status settings_resolve(Settings *settings, Error *error) {
    settings->isa = ISA_COUNT;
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
