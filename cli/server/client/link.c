#include "cli/server/client/link.h"

#include <errno.h>
#include <poll.h>
#include <pthread.h>
#include <sys/socket.h>
#include <unistd.h>

#include "cli/server/address.h"
#include "cli/server/background.h"
#include "cli/server/build_id.h"
#include "cli/server/socket.h"

static struct {
    int connection;
    double keep_warm;
    bool may_start, started_here, was_greeted;
    Greeting greeting;
} server = {.connection = -1};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over the next three */
static Bytes idle_channels;
static bool is_lost;
static Error loss;

/* Needs no answer from the server. Returns -1 on failure. */
static int open_channel(void) {
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) return -1;
    set_patience(ends[0], PATIENCE_MS / 2);
    bool sent = send_all(server.connection, "", 1, ends[1], NULL);
    close(ends[1]);
    if (!sent) close(ends[0]);
    return sent ? ends[0] : -1;
}

static int take_idle_channel(void) {
    int channel = -1;
    pthread_mutex_lock(&lock);
    if (idle_channels.size > 0) {
        idle_channels.size -= sizeof channel;
        channel = *(const int *)(idle_channels.data + idle_channels.size);
    }
    pthread_mutex_unlock(&lock);
    return channel;
}

static void keep_idle_channel(int channel) {
    pthread_mutex_lock(&lock);
    bytes_append(&idle_channels, &channel, sizeof channel);
    pthread_mutex_unlock(&lock);
}

static bool call(ServerKind kind) {
    Address address;
    Error ignored;
    if (server_address(kind, false, &address, &ignored) != STATUS_OK) return false;
    server.connection = call_server(&address, HELLO_WORK);
    if (server.connection < 0) return false;
    /* The server starts the channel's thread while the command opens its input. */
    int channel = open_channel();
    if (channel >= 0) keep_idle_channel(channel);
    return true;
}

bool link_open(double keep_warm, bool may_start) {
    server.keep_warm = keep_warm;
    server.may_start = may_start;
    if (server.connection >= 0 || call(SERVER_FOREGROUND)) return true;
    if (!background_server_is_allowed(keep_warm, NULL)) return false;
    if (call(SERVER_BACKGROUND)) return true;
    StartOutcome outcome = may_start ? start_background_server(keep_warm) : START_FAILED;
    server.started_here = outcome == STARTED_HERE;
    return outcome != START_FAILED && call(SERVER_BACKGROUND);
}

void link_close(void) {
    for (int channel; (channel = take_idle_channel()) >= 0;)
        close(channel);
    if (server.connection >= 0) close(server.connection);
    server.connection = -1;
    server.was_greeted = false;
    server.greeting = (Greeting){0};
}

bool link_started_server(void) {
    return server.started_here;
}

static bool is_readable(int socket, int within_ms) {
    int count;
    while ((count = poll(&(struct pollfd){socket, POLLIN}, 1, within_ms)) < 0 && errno == EINTR) {
    }
    return count > 0;
}

static ServerState read_greetings(bool waits) {
    if (server.connection < 0) return SERVER_ABSENT;
    while (!server.greeting.device[0]) {
        if (!waits && server.was_greeted && !is_readable(server.connection, 0)) return SERVER_STARTING;
        if (!receive_greeting(server.connection, &server.greeting))
            return errno == EAGAIN ? SERVER_SILENT : SERVER_ABSENT;
        server.was_greeted = true;
        if (!is_own_build(server.greeting.build)) return SERVER_ABSENT;
    }
    return SERVER_READY;
}

ServerState link_state(bool waits, Greeting *greeting) {
    ServerState state = read_greetings(waits);
    /* A server that hangs up without a word was just leaving, and its place is now free. */
    if (state == SERVER_ABSENT && server.connection >= 0 && !server.was_greeted && !server.started_here) {
        link_close();
        if (link_open(server.keep_warm, server.may_start)) state = read_greetings(waits);
    }
    *greeting = server.greeting;
    if (state == SERVER_ABSENT || state == SERVER_SILENT) link_close();
    return state;
}

/* Tells long work from a frozen server: a live one answers an empty message on a new channel at once. */
static bool server_is_alive(void) {
    int channel = open_channel();
    if (channel < 0) return errno == EMFILE || errno == ENFILE;
    send_all(channel, &(MessageHeader){0}, sizeof(MessageHeader), -1, NULL);
    bool answers = is_readable(channel, PATIENCE_MS);
    close(channel);
    errno = EAGAIN;
    return answers;
}

/* Hangs up, so that the server drops this command's work. All threads report the first cause. */
static Status lose_server(Error *error) {
    pthread_mutex_lock(&lock);
    if (!is_lost) {
        is_lost = true;
        loss = *error;
        loss.fault = FAULT_SERVER_LOST;
        shutdown(server.connection, SHUT_RDWR);
    }
    *error = loss;
    pthread_mutex_unlock(&lock);
    return STATUS_FAILED;
}

static bool has_lost_server(void) {
    pthread_mutex_lock(&lock);
    bool lost = is_lost;
    pthread_mutex_unlock(&lock);
    return lost;
}

static bool exchange(int channel, const Bytes *message, Reply *reply, Answer *answer) {
    return send_all(channel, message->data, message->size, -1, server_is_alive) &&
           receive_all(channel, reply, sizeof *reply, &answer->descriptor, server_is_alive) &&
           (reply->status != STATUS_OK ||
            receive_all(channel, answer->bytes, answer->size, NULL, server_is_alive));
}

static const char *explain(int cause) {
    if (cause == EMFILE || cause == ENFILE) return "too many open files to reach the gpuimg server";
    return cause == EAGAIN ? "the gpuimg server stopped answering in the middle of the work"
                           : "the gpuimg server went away in the middle of the work";
}

Status link_round_trip(const Bytes *message, Answer *answer, Error *error) {
    answer->descriptor = -1;
    /* Later messages depend on this one, so a message that is not delivered ends the link. */
    if (has_lost_server() || bytes_status(message, error) != STATUS_OK) return lose_server(error);
    int channel = take_idle_channel();
    if (channel < 0) channel = open_channel();
    Reply reply;
    if (channel < 0 || !exchange(channel, message, &reply, answer)) {
        error_set(error, "%s", explain(errno));
        if (channel >= 0) close(channel);
        return lose_server(error);
    }
    keep_idle_channel(channel);
    if (reply.status == STATUS_OK) return STATUS_OK;
    *error = reply.error;
    return error->fault == FAULT_DEVICE_LOST ? lose_server(error) : (Status)reply.status;
}
