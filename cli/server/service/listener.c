#include "cli/server/service/listener.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/server/address.h"
#include "cli/server/build_id.h"
#include "cli/server/service/session.h"
#include "cli/server/socket.h"
#include "ops/core/clock.h"

enum { TICK_MS = 100, EXPIRY_TICK_MS = 500, ABANDONED_AFTER_MS = 1000, LAST_WORDS_MS = 1000 };

typedef struct Caller Caller;
struct Caller {
    int connection; /* -1 once it has gone */
    bool is_client, awaits_device;
    double greeted_ms, gone_ms;
    Session session;
    Caller *next;
};

static ListenerOptions options;
static Service service;
static Caller *callers;
static int client_count;
static bool is_listening, was_told_to_stop, work_was_abandoned;
static double last_busy_ms, device_lost_ms;
static _Atomic Status start_status;
static Error start_error;

static void *run_device(void *unused) {
    static Backend backend;
    start_status = options.open_device(options.context, &backend, &start_error);
    if (start_status == STATUS_OK) {
        cache_open(&backend);
        service.backend = &backend;
    }
    eventfd_write(service.wake_up, 1);
    while (start_status == STATUS_OK) {
        poll(NULL, 0, EXPIRY_TICK_MS);
        cache_expire();
    }
    return unused;
}

/* From here on, new commands find no server and may start another. */
static void stop_listening(void) {
    if (!is_listening) return;
    is_listening = false;
    Address address = {0};
    socklen_t size = sizeof address;
    if (getsockname(options.socket, (struct sockaddr *)&address, &size) == 0) unlink(address.sun_path);
    close(options.socket);
}

static int32_t megabytes(int64_t bytes) {
    return (int32_t)ceil_div(bytes, 1 << 20);
}

static void greet(Caller *caller) {
    const Backend *backend = service.backend;
    Greeting greeting = {.process = getpid(),
                         .clients = client_count,
                         .has_gpu = backend && backend->staging,
                         .megabytes_lent = megabytes(cache_bytes_lent()),
                         .megabytes_cached = megabytes(cache_bytes_idle()),
                         .idle_seconds = (float)options.idle_seconds};
    own_build_id(greeting.build);
    if (backend) memcpy(greeting.device, backend->name, sizeof greeting.device - 1);
    bool is_sent = send_all(caller->connection, &greeting, sizeof greeting, -1, NULL);
    caller->awaits_device = !is_sent || !backend;
    caller->greeted_ms = clock_ms();
}

static void hang_up(Caller *caller) {
    /* Bytes left unread would make the caller see an error in place of the connection's end. */
    char unread[256];
    recv(caller->connection, unread, sizeof unread, 0);
    close(caller->connection);
    caller->connection = -1;
    caller->session.client_has_gone = true;
    caller->gone_ms = clock_ms();
    if (!caller->is_client) return;
    client_count--;
    last_busy_ms = caller->gone_ms;
}

/* A hello is sent in one piece, so it arrives in one. False if there is no more to say. */
static bool answer_hello(Caller *caller) {
    Hello hello;
    if (!receive_all(caller->connection, &hello, sizeof hello, NULL, NULL)) return errno == EAGAIN;
    if (memcmp(hello.magic, HELLO_MAGIC, sizeof hello.magic) != 0) return false;
    if (hello.purpose == HELLO_WORK && !is_listening) return false;
    if (hello.purpose == HELLO_STOP) {
        was_told_to_stop = true;
        stop_listening();
    }
    greet(caller);
    caller->is_client = hello.purpose == HELLO_WORK && is_own_build(hello.build);
    client_count += caller->is_client;
    return caller->is_client;
}

static bool accept_channels(Caller *caller) {
    char byte;
    int channel;
    while (receive_all(caller->connection, &byte, 1, &channel, NULL)) {
        if (channel < 0) return false;
        session_add_channel(&caller->session, channel);
    }
    return errno == EAGAIN;
}

static void hear(Caller *caller) {
    bool stays = caller->is_client || answer_hello(caller);
    if (!stays || (caller->is_client && !accept_channels(caller))) hang_up(caller);
}

static void accept_caller(void) {
    int connection = accept4(options.socket, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK);
    if (connection < 0) {
        if (errno != EAGAIN) poll(NULL, 0, TICK_MS); /* until a descriptor may be free */
        return;
    }
    Caller *caller = peer_is_same_user(connection) ? malloc(sizeof *caller) : NULL;
    if (!caller) {
        close(connection);
        return;
    }
    *caller = (Caller){connection, .session = {&service, {PTHREAD_MUTEX_INITIALIZER}}, .next = callers};
    callers = caller;
    hear(caller);
}

static void wait_for_callers(void) {
    static Bytes watched;
    struct pollfd own[] = {{service.wake_up, POLLIN}, {is_listening ? options.socket : -1, POLLIN}};
    watched.size = 0;
    bytes_append(&watched, own, sizeof own);
    for (const Caller *caller = callers; caller; caller = caller->next)
        bytes_append(&watched, &(struct pollfd){caller->connection, POLLIN}, sizeof(struct pollfd));
    struct pollfd *events = (struct pollfd *)watched.data;
    size_t count = watched.size / sizeof *events;
    if (poll(events, count, TICK_MS) <= 0) return;
    eventfd_t ignored;
    if (events[0].revents) eventfd_read(service.wake_up, &ignored);
    size_t i = COUNT_OF(own);
    for (Caller *caller = callers; caller && i < count; caller = caller->next)
        if (events[i++].revents) hear(caller);
    if (events[1].revents && is_listening) accept_caller();
}

/* Tells waiting clients how the device is doing, and takes back what those that have gone held. */
static void tend_callers(double now) {
    for (Caller **link = &callers; *link;) {
        Caller *caller = *link;
        bool has_gone = caller->connection < 0;
        if (has_gone && caller->session.channels == 0) {
            *link = caller->next;
            loans_return_all(&caller->session.loans);
            free(caller);
            continue;
        }
        if (has_gone && now - caller->gone_ms > ABANDONED_AFTER_MS) work_was_abandoned = true;
        if (!has_gone && caller->awaits_device && (service.backend || now - caller->greeted_ms >= TICK_MS))
            greet(caller);
        link = &caller->next;
    }
}

static bool should_leave(double now) {
    if (!service.backend) last_busy_ms = now;
    if (!service.device_is_lost) device_lost_ms = now;
    bool is_idle =
        options.idle_seconds > 0 && client_count == 0 && now - last_busy_ms > 1000 * options.idle_seconds;
    if (is_idle || work_was_abandoned || service.device_is_lost || start_status != STATUS_OK) stop_listening();
    /* Clients get a moment to hear why the device was lost. */
    return !is_listening &&
           (client_count == 0 || start_status != STATUS_OK || now - device_lost_ms > LAST_WORDS_MS);
}

/* Every channel and every shared block takes a descriptor. */
static void raise_file_limit(void) {
    struct rlimit limit;
    if (getrlimit(RLIMIT_NOFILE, &limit) != 0) return;
    limit.rlim_cur = limit.rlim_max;
    setrlimit(RLIMIT_NOFILE, &limit);
}

static Status start(Error *error) {
    raise_file_limit();
    /* Callers are told the ID of the process that last called listen(), which may have been the starter. */
    if (listen(options.socket, SOMAXCONN) != 0 || fcntl(options.socket, F_SETFL, O_NONBLOCK) != 0)
        return FAIL(error, "cannot listen: %s", strerror(errno));
    is_listening = true;
    service.wake_up = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    pthread_t thread;
    if (service.wake_up < 0 || pthread_create(&thread, NULL, run_device, NULL) != 0) {
        stop_listening();
        return FAIL(error, "the server has run out of threads or open files");
    }
    pthread_detach(thread);
    return STATUS_OK;
}

Status listener_run(const ListenerOptions *asked, bool *has_abandoned_work, Error *error) {
    options = *asked;
    *has_abandoned_work = false;
    TRY(start(error));
    last_busy_ms = device_lost_ms = clock_ms();
    do {
        wait_for_callers();
        tend_callers(clock_ms());
    } while (!should_leave(clock_ms()));
    if (start_status != STATUS_OK) {
        *error = start_error;
        return start_status;
    }
    if (service.device_is_lost) return FAIL(error, "the server has stopped, because the device failed");
    *has_abandoned_work = work_was_abandoned && !was_told_to_stop;
    return STATUS_OK;
}
