#include "cli/server/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/server/address.h"
#include "cli/server/session.h"
#include "ops/core/clock.h"

enum { TICK_MS = 100, HELLO_SECONDS = 5 };

static struct sockaddr_un address;
static int lock_file, listener;
static const Backend *backend;
static atomic_int connections, clients;
static atomic_bool stopping, device_failed;
static _Atomic double last_busy;

Status listener_claim(Error *error) {
    TRY(server_address(true, &address, error));
    char path[sizeof address.sun_path + 8];
    snprintf(path, sizeof path, "%s.lock", address.sun_path);
    lock_file = open(path, O_RDWR | O_CREAT | O_CLOEXEC, 0600);
    if (lock_file >= 0 && flock(lock_file, LOCK_EX | LOCK_NB) == 0) return STATUS_OK;
    if (errno == EWOULDBLOCK) return FAIL(error, "a server is already running; 'gpuimg serve --stop' ends it");
    return FAIL(error, "%s: %s", path, strerror(errno));
}

/* From here on, new commands run by themselves and another server may start. */
static void stop_listening(void) {
    if (atomic_exchange(&stopping, true)) return;
    unlink(address.sun_path);
    close(lock_file);
    shutdown(listener, SHUT_RDWR);
}

static void greet(int connection) {
    Hello hello;
    set_patience(connection, HELLO_SECONDS);
    if (!peer_is_same_user(connection) || !receive_all(connection, &hello, sizeof hello, NULL) ||
        memcmp(hello.magic, HELLO_MAGIC, sizeof hello.magic) != 0)
        return;
    if (hello.purpose == HELLO_STOP) stop_listening();
    Greeting greeting = {.process = getpid(),
                         .clients = clients,
                         .has_gpu = backend->staging != NULL,
                         .megabytes_lent = (int32_t)ceil_div(stock_bytes_lent(), 1 << 20)};
    own_build_id(greeting.build);
    memcpy(greeting.device, backend->name, sizeof greeting.device);
    if (!send_all(connection, &greeting, sizeof greeting, -1) || hello.purpose != HELLO_WORK ||
        !is_own_build(hello.build))
        return;
    set_patience(connection, 0);
    clients++;
    /* After a fault in a kernel, CUDA refuses everything until the process ends. */
    if (!serve_client(connection, backend)) {
        device_failed = true;
        stop_listening();
    }
    last_busy = clock_ms();
    clients--;
}

static void *serve_connection(void *context) {
    int connection = *(int *)context;
    free(context);
    greet(connection);
    close(connection);
    connections--;
    return NULL;
}

static void accept_connection(void) {
    int connection = accept4(listener, NULL, NULL, SOCK_CLOEXEC), *context = malloc(sizeof *context);
    pthread_t thread;
    connections++;
    if (context) *context = connection;
    if (connection >= 0 && context && pthread_create(&thread, NULL, serve_connection, context) == 0) {
        pthread_detach(thread);
        return;
    }
    connections--;
    free(context);
    if (connection >= 0) close(connection);
    if (!stopping) poll(NULL, 0, TICK_MS);
}

/* Every stream and every shared block takes a descriptor. */
static void raise_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

Status listener_run(const Backend *device, double idle_seconds, Error *error) {
    backend = device;
    stock_open(backend);
    raise_file_limit();
    unlink(address.sun_path); /* a killed server leaves it behind */
    listener = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (listener < 0 || bind(listener, (struct sockaddr *)&address, sizeof address) != 0 ||
        listen(listener, SOMAXCONN) != 0)
        return FAIL(error, "%s: %s", address.sun_path, strerror(errno));
    fprintf(stderr, "gpuimg: serving %s\n", backend->name);
    for (last_busy = clock_ms(); !stopping;) {
        if (poll(&(struct pollfd){listener, POLLIN}, 1, idle_seconds > 0 ? TICK_MS : -1) > 0)
            accept_connection();
        if (idle_seconds > 0 && clients == 0 && clock_ms() - last_busy > 1000 * idle_seconds) stop_listening();
    }
    while (connections > 0)
        poll(NULL, 0, TICK_MS / 10);
    return device_failed ? FAIL(error, "the server has stopped, because the device failed") : STATUS_OK;
}
