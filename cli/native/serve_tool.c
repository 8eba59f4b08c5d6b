/* gpuimg serve */
#include <unistd.h>

#include "cli/native/help.h"
#include "cli/native/settings.h"
#include "cli/server/address.h"
#include "cli/server/listener.h"
#include "cuda/backend.h"

typedef struct {
    Settings settings;
    double idle_seconds;
    bool stop;
} ServeOptions;

#define FIELD(name) .offset = offsetof(ServeOptions, name)

static const Option options[] = {
    {"idle-timeout", 0, "S", parse_real, FIELD(idle_seconds), 0, 1e9,
     .help = "exit after S seconds with no client (default: never)"},
    {"stop", FIELD(stop), .help = "stop the server, which first finishes the work in hand"},
    {"cpu", FIELD(settings.cpu), .help = "serve the CPU, for testing"},
    {"help", FIELD(settings.help), .help = "print this help"},
    {0},
};

static Status stop_server(Error *error) {
    Greeting greeting;
    int connection = call_server(HELLO_STOP, &greeting);
    if (connection < 0) return FAIL(error, "no server is running");
    close(connection);
    return STATUS_OK;
}

static Status run(Words words, Error *error) {
    ServeOptions asked = {.settings = default_settings};
    TRY(take_tool_words(words, (OptionScope){options, &asked}, error));
    if (asked.settings.help) {
        print_tool_help(&serve_tool);
        return STATUS_OK;
    }
    if (asked.stop) return stop_server(error);
    TRY(settings_resolve(&asked.settings, error));
    TRY(listener_claim(error));
    static Backend backend;
    backend = cpu_backend((Isa)asked.settings.isa);
    if (!asked.settings.cpu && cuda_open_backend(&backend, error) != STATUS_OK) {
        error_set(error, "no usable GPU: %s", error->cause);
        return STATUS_NO_GPU;
    }
    return listener_run(&backend, asked.idle_seconds, error);
}

const Tool serve_tool = {
    .name = "serve",
    .summary = "Keep CUDA warm, so that your other gpuimg commands skip its start-up",
    .arguments = "[OPTION...]",
    .examples = "gpuimg serve --idle-timeout 600 &\n"
                "gpuimg serve --stop",
    .options = options,
    .run = run,
};
