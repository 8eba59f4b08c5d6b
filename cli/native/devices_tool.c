/* gpuimg devices */
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/native/help.h"
#include "cli/native/report.h"
#include "cli/native/settings.h"
#include "cli/native/tools.h"
#include "cli/server/address.h"
#include "cuda/backend.h"

static const Option options[] = {
    {"json", .offset = offsetof(Settings, json), .help = "print one JSON object a line"},
    {"help", .offset = offsetof(Settings, help), .help = "print this help"},
    {0},
};

static void add_device(Bytes *out, bool json, const char *device, const char *name, const char *why_not) {
    if (!json) {
        bytes_printf(out, "%-6s %s%s%s%s\n", device, name, *name && why_not ? ": " : "",
                     why_not ? "unusable: " : "", why_not ? why_not : "");
        return;
    }
    bytes_printf(out, "{\"device\":\"%s\",\"usable\":%s,\"name\":", device, why_not ? "false" : "true");
    append_json_string(out, name);
    if (why_not) {
        bytes_printf(out, ",\"reason\":");
        append_json_string(out, why_not);
    }
    bytes_printf(out, "}\n");
}

static void add_cards(Bytes *out, bool json) {
    Error why;
    int count = 0;
    if (cuda_count_cards(&count, &why) != STATUS_OK) add_device(out, json, "gpu", "", why.cause);
    for (int i = 0; i < count; i++) {
        CudaCard card = {0};
        bool usable = cuda_check_card(i, &card, &why) == STATUS_OK;
        char device[16], name[192];
        snprintf(device, sizeof device, "gpu %d", i);
        snprintf(name, sizeof name, "%s, sm_%d%d, %" PRId64 " MiB", card.name, card.major, card.minor,
                 card.memory_bytes >> 20);
        add_device(out, json, device, name, usable ? NULL : why.cause);
    }
}

static void add_server(Bytes *out, bool json) {
    Greeting server;
    int connection = call_server(HELLO_LOOK, &server);
    if (connection < 0) {
        add_device(out, json, "server", "", "not running; 'gpuimg serve' starts it");
        return;
    }
    close(connection);
    char name[256];
    snprintf(name, sizeof name, "%s, process %d, %d clients holding %d MB", server.device, server.process,
             server.clients, server.megabytes_lent);
    add_device(out, json, "server", name,
               is_own_build(server.build) ? NULL : "it is another version of gpuimg");
}

static Status run(Words words, Error *error) {
    Settings settings = default_settings;
    TRY(take_tool_words(words, (OptionScope){options, &settings}, error));
    if (settings.help) {
        print_tool_help(&devices_tool);
        return STATUS_OK;
    }
    TRY(settings_resolve(&settings, error));
    char name[64];
    snprintf(name, sizeof name, "%" PRId64 " threads, %s", settings.threads, isa_names[settings.isa]);
    Bytes out = {0};
    add_device(&out, settings.json, "cpu", name, NULL);
    cuda_prepare();
    add_cards(&out, settings.json);
    add_server(&out, settings.json);
    return print_and_free(&out, error);
}

const Tool devices_tool = {
    .name = "devices",
    .summary = "List the CPU, the GPUs and the server, and say why one is unusable",
    .arguments = "[--json]",
    .examples = "gpuimg devices",
    .options = options,
    .run = run,
};
