/* gpuimg devices */
#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <unistd.h>

#include "cli/native/help.h"
#include "cli/native/tools.h"
#include "cli/run/settings.h"
#include "cli/server/address.h"
#include "cli/server/background.h"
#include "cli/server/build_id.h"
#include "cli/show/quote.h"
#include "cli/show/report.h"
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

/* Returns whether the first card, which commands use, is usable. */
static bool add_cards(Bytes *out, bool json) {
    bool has_card = false;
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
        has_card |= i == 0 && usable;
    }
    return has_card;
}

/* False if no server listens there. */
static bool add_server_at(Bytes *out, bool json, const Address *address, bool is_background,
                          const char *why_not) {
    int connection = call_server(address, HELLO_LOOK);
    if (connection < 0) return false;
    Greeting server;
    bool answers = receive_greeting(connection, &server), is_silent = !answers && errno == EAGAIN;
    close(connection);
    if (is_silent) add_device(out, json, "server", "", "it does not answer; 'gpuimg serve --stop' ends it");
    if (!answers) return is_silent;
    char name[320], leaving[64] = "";
    if (server.idle_seconds > 0)
        snprintf(leaving, sizeof leaving, ", leaves after %g idle seconds", server.idle_seconds);
    snprintf(name, sizeof name, "%s, process %d%s, %d clients holding %d MB, %d MB cached%s",
             *server.device ? server.device : "starting", server.process,
             is_background ? ", started by a command" : "", server.clients, server.megabytes_lent,
             server.megabytes_cached, leaving);
    add_device(out, json, "server", name,
               is_own_build(server.build) ? why_not : "it is another version of gpuimg");
    return true;
}

static bool add_own_server(Bytes *out, bool json, ServerKind kind, const char *why_not) {
    Address address;
    Error ignored;
    return server_address(kind, false, &address, &ignored) == STATUS_OK &&
           add_server_at(out, json, &address, kind == SERVER_BACKGROUND, why_not);
}

static bool add_any_server(Bytes *out, bool json) {
    Bytes addresses = {0};
    list_server_addresses(&addresses);
    bool found = false;
    for (size_t i = 0; !found && i < addresses.size / sizeof(Address); i++)
        found = add_server_at(out, json, (const Address *)addresses.data + i, false, NULL);
    bytes_free(&addresses);
    return found;
}

/* One line: for the server that a command would use, else for any other, else for its absence. */
static void add_server(Bytes *out, bool json, double keep_warm, bool has_card) {
    Reason reason;
    bool is_allowed = background_server_is_allowed(keep_warm, &reason);
    if (add_own_server(out, json, SERVER_FOREGROUND, NULL) ||
        add_own_server(out, json, SERVER_BACKGROUND, is_allowed ? NULL : reason.text) ||
        add_any_server(out, json))
        return;
    char text[192] = "not running";
    if (has_card && is_allowed && !cuda_card_is_exclusive())
        snprintf(text, sizeof text, "not running; the next command that uses the GPU starts it");
    else if (has_card)
        snprintf(text, sizeof text, "not running; 'gpuimg serve' starts it, but no other command, because %s",
                 is_allowed ? "the card is in exclusive mode" : reason.text);
    add_device(out, json, "server", "", text);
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
    cuda_prepare(1);
    bool has_card = add_cards(&out, settings.json);
    add_server(&out, settings.json, settings.keep_warm, has_card);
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
