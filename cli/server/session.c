#include "cli/server/session.h"

#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

typedef struct {
    Session *session;
    Lane *lane;
    int connection;
} StreamStart;

static void count_stream(Session *session, int change) {
    pthread_mutex_lock(&session->lock);
    session->streams += change;
    pthread_cond_signal(&session->stream_ended);
    pthread_mutex_unlock(&session->lock);
}

static void *run_stream(void *context) {
    StreamStart start = *(StreamStart *)context;
    free(context);
    serve_stream(start.session, start.connection, &start.lane->worker);
    close(start.connection);
    stock_return_lane(start.lane);
    count_stream(start.session, -1);
    return NULL;
}

static Status start_stream(Session *session, int *clients_end, Error *error) {
    Lane *lane = NULL;
    TRY(stock_take_lane(&lane, error));
    StreamStart *start = malloc(sizeof *start);
    int ends[2] = {-1, -1};
    pthread_t thread;
    count_stream(session, 1);
    if (start && socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) == 0) {
        *start = (StreamStart){session, lane, ends[0]};
        *clients_end = ends[1];
        if (pthread_create(&thread, NULL, run_stream, start) == 0) {
            pthread_detach(thread);
            return STATUS_OK;
        }
        close(ends[0]);
    }
    count_stream(session, -1);
    free(start);
    stock_return_lane(lane);
    return FAIL(error, "the server has run out of threads or open files");
}

static void set_block(Session *session, int64_t index, Block *block) {
    pthread_mutex_lock(&session->lock);
    Block *old = session->blocks[index];
    session->blocks[index] = block;
    pthread_mutex_unlock(&session->lock);
    if (old) stock_return_block(old);
}

static Status lend_block(Session *session, const Request *request, Reply *reply, int *shared) {
    while (reply->block < MAX_BLOCKS && session->blocks[reply->block])
        reply->block++;
    if (reply->block == MAX_BLOCKS || request->size <= 0 || request->size > INT64_C(1) << 60)
        return FAIL(&reply->error, "the server cannot lend more memory");
    Block *block = NULL;
    TRY(stock_take_block(request->size, request->ask == ASK_SHARED_BLOCK, &block, &reply->error));
    set_block(session, reply->block, block);
    *shared = block->shared;
    return STATUS_OK;
}

static bool answer(Session *session, int connection, const Request *request) {
    Reply reply = {0};
    int shared = -1, stream = -1;
    if (request->ask == ASK_DEVICE_BLOCK || request->ask == ASK_SHARED_BLOCK)
        reply.status = lend_block(session, request, &reply, &shared);
    else if (request->ask == ASK_STREAM)
        reply.status = start_stream(session, &stream, &reply.error);
    else if (request->ask == ASK_RELEASE && (uint64_t)request->to.block < MAX_BLOCKS)
        set_block(session, request->to.block, NULL);
    else
        return false;
    bool sent = send_all(connection, &reply, sizeof reply, stream >= 0 ? stream : shared);
    if (stream >= 0) close(stream);
    return sent;
}

bool serve_client(int connection, const Backend *backend) {
    Session session = {backend, PTHREAD_MUTEX_INITIALIZER, PTHREAD_COND_INITIALIZER};
    for (Request request; receive_all(connection, &request, sizeof request, NULL);)
        if (!answer(&session, connection, &request)) break;
    pthread_mutex_lock(&session.lock);
    while (session.streams > 0)
        pthread_cond_wait(&session.stream_ended, &session.lock);
    pthread_mutex_unlock(&session.lock);
    for (int i = 0; i < MAX_BLOCKS; i++)
        if (session.blocks[i]) stock_return_block(session.blocks[i]);
    return !session.device_failed;
}
