/* gpuimg serve */
#include <errno.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <unistd.h>

#include "cli/native/help.h"
#include "cli/run/settings.h"
#include "cli/server/address.h"
#include "cli/server/background.h"
#include "cli/server/service/listener.h"
#include "cli/server/socket.h"
#include "cli/show/messages.h"
#include "cuda/backend.h"

typedef struct {
    Settings settings;
    double idle_seconds;
    bool stop, background;
} ServeOptions;

#define FIELD(name) .offset = offsetof(ServeOptions, name)

static const Option options[] = {
    {"idle-timeout", 0, "S", parse_real, FIELD(idle_seconds), 0, 1e9,
     .help = "exit after S seconds with no client (default: never)"},
    {"stop", FIELD(stop), .help = "stop the server, which first finishes the work in hand"},
    {"background", FIELD(background), .help = "as commands start it, with its socket on standard input"},
    {"cpu", FIELD(settings.cpu), .help = "serve the CPU, for testing"},
    {"help", FIELD(settings.help), .help = "print this help"},
    {0},
};

static Status stop_server_at(const Address *address, bool *found, Error *error) {
    int connection = call_server(address, HELLO_STOP);
    if (connection < 0) return STATUS_OK;
    int process = peer_process(connection);
    Greeting greeting;
    bool is_silent = !receive_greeting(connection, &greeting) && errno == EAGAIN;
    /* A server that has been suspended must run again to hear the request. */
    if (is_silent && process > 0 && kill(process, SIGCONT) == 0)
        is_silent = !receive_greeting(connection, &greeting) && errno == EAGAIN;
    close(connection);
    *found = true;
    return is_silent ? FAIL(error, "the server, process %d, does not answer; kill it", process) : STATUS_OK;
}

static Status stop_servers(Error *error) {
    Bytes addresses = {0};
    list_server_addresses(&addresses);
    bool found = false;
    Status status = STATUS_OK;
    for (size_t i = 0; i < addresses.size / sizeof(Address); i++)
        if (stop_server_at((const Address *)addresses.data + i, &found, error) != STATUS_OK)
            status = STATUS_FAILED;
    bytes_free(&addresses);
    return found ? status : FAIL(error, "no server is running");
}

/* Commands prefer the foreground server, so one in the background would only occupy the card. */
static void dismiss_background_server(void) {
    Address address;
    Error ignored;
    bool found = false;
    if (server_address(SERVER_BACKGROUND, false, &address, &ignored) == STATUS_OK)
        stop_server_at(&address, &found, &ignored);
}

static Status open_card(const ServeOptions *asked, Backend *backend, Error *error) {
    if (asked->background && cuda_card_is_exclusive()) return FAIL(error, "the card is in exclusive mode");
    if (cuda_open_backend(backend, error) == STATUS_OK) return STATUS_OK;
    error_set(error, "no usable GPU: %s", error->cause);
    return STATUS_NO_GPU;
}

static Status open_device(const void *context, Backend *backend, Error *error) {
    const ServeOptions *asked = context;
    *backend = cpu_backend((Isa)asked->settings.isa);
    Status status = asked->settings.cpu ? STATUS_OK : open_card(asked, backend, error);
    if (status != STATUS_OK && asked->background) discourage_background_servers();
    if (status == STATUS_OK) fprintf(stderr, "gpuimg: serving %s\n", backend->name);
    return status;
}

static Status listen_in_foreground(int *listener, Error *error) {
    Address address;
    TRY(server_address(SERVER_FOREGROUND, true, &address, error));
    dismiss_background_server();
    TRY(listen_at(&address, listener, error));
    if (*listener < 0) return FAIL(error, "a server is already running; 'gpuimg serve --stop' ends it");
    return STATUS_OK;
}

/* It keeps the process ID, so that whatever started the server sees no change. */
static Status start_afresh(const ServeOptions *asked, Error *error) {
    char seconds[32];
    snprintf(seconds, sizeof seconds, "%.17g", asked->idle_seconds);
    fprintf(stderr, "gpuimg: starting afresh, to cancel the work of a client that has gone\n");
    execl("/proc/self/exe", "gpuimg", "serve", "--idle-timeout", seconds, asked->settings.cpu ? "--cpu" : NULL,
          NULL);
    return FAIL(error, "the server cannot start afresh");
}

static Status serve(const ServeOptions *asked, Error *error) {
    ListenerOptions listening = {STDIN_FILENO, asked->idle_seconds, open_device, asked};
    if (!asked->background) TRY(listen_in_foreground(&listening.socket, error));
    if (asked->background) cuda_prepare_to_serve();
    prctl(PR_SET_NAME, "gpuimg"); /* or ps would call it "exe", after /proc/self/exe */
    bool has_abandoned_work = false;
    Status status = listener_run(&listening, &has_abandoned_work, error);
    if (has_abandoned_work && !asked->background) status = start_afresh(asked, error);
    if (status != STATUS_OK) print_error(error);
    /* Other threads may be inside CUDA, which must not be dismantled under them. */
    _exit((int)status);
}

static Status run(Words words, Error *error) {
    ServeOptions asked = {.settings = default_settings};
    TRY(take_tool_words(words, (OptionScope){options, &asked}, error));
    if (asked.settings.help) {
        print_tool_help(&serve_tool);
        return STATUS_OK;
    }
    if (asked.stop) return stop_servers(error);
    TRY(settings_resolve(&asked.settings, error));
    return serve(&asked, error);
}

const Tool serve_tool = {
    .name = "serve",
    .summary = "Keep CUDA warm for as long as you say, or stop the server that does so",
    .arguments = "[OPTION...]",
    .examples = "gpuimg serve --idle-timeout 600 &\n"
                "gpuimg serve --stop",
    .options = options,
    .run = run,
};
