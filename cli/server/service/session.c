#include "cli/server/service/session.h"

#include <stdlib.h>
#include <sys/eventfd.h>
#include <unistd.h>

#include "cli/server/service/requests.h"
#include "cli/server/socket.h"

enum { MAX_MESSAGE_BYTES = 1 << 30 };

typedef struct {
    Session *session;
    int socket;
    Buffer message;
    struct {
        Reply reply;
        uint8_t bytes[MAX_INLINE_BYTES];
    } out; /* one piece, for one call to send it */
} Channel;

static bool receive_message(Channel *channel, MessageHeader *header) {
    if (!receive_all(channel->socket, header, sizeof *header, NULL, NULL) ||
        (uint64_t)header->request_bytes > MAX_MESSAGE_BYTES || header->request_bytes % MESSAGE_ALIGNMENT != 0 ||
        (uint64_t)header->returned_blocks > MAX_MESSAGE_BYTES)
        return false;
    int64_t size = header->request_bytes + header->returned_blocks * (int64_t)sizeof(int64_t);
    Error ignored;
    return buffer_reserve(&channel->message, size, &ignored) == STATUS_OK &&
           receive_all(channel->socket, channel->message.data, (size_t)size, NULL, NULL);
}

static bool serve_message(Channel *channel) {
    Session *session = channel->session;
    MessageHeader header;
    if (!receive_message(channel, &header)) return false;
    const int64_t *returned = (const int64_t *)(channel->message.data + header.request_bytes);
    for (int64_t i = 0; i < header.returned_blocks; i++)
        loans_return(&session->loans, returned[i]);

    Reply *reply = &channel->out.reply;
    *reply = (Reply){STATUS_OK};
    RequestList list = {.backend = session->service->backend,
                        .loans = &session->loans,
                        .is_cancelled = &session->client_has_gone,
                        .next = channel->message.data,
                        .end = channel->message.data + header.request_bytes,
                        .reply = reply,
                        .download = channel->out.bytes};
    bool is_done = carry_out_requests(&list);
    if (reply->status != STATUS_OK && reply->error.fault == FAULT_DEVICE_LOST)
        session->service->device_is_lost = true;
    size_t size = sizeof *reply + (reply->status == STATUS_OK ? (size_t)list.download_size : 0);
    return is_done && send_all(channel->socket, &channel->out, size, list.descriptor, NULL);
}

static void end_channel(Session *session, int socket) {
    int wake_up = session->service->wake_up;
    close(socket);
    if (--session->channels == 0) eventfd_write(wake_up, 1);
}

static void *serve_channel(void *context) {
    Channel *channel = context;
    while (serve_message(channel)) {
    }
    end_channel(channel->session, channel->socket);
    buffer_free(&channel->message);
    free(channel);
    return NULL;
}

void session_add_channel(Session *session, int socket) {
    session->channels++;
    Channel *channel = malloc(sizeof *channel);
    pthread_t thread;
    if (channel) {
        channel->session = session;
        channel->socket = socket;
        channel->message = (Buffer){&host_memory};
    }
    if (channel && pthread_create(&thread, NULL, serve_channel, channel) == 0) {
        pthread_detach(thread);
        return;
    }
    free(channel);
    end_channel(session, socket);
}
