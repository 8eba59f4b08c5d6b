/* Turns one stream's requests into calls on the real back end. */
#include <poll.h>

#include "cli/native/settings.h"
#include "cli/server/session.h"

typedef struct {
    Session *session;
    const Backend *backend;
    Worker *worker;
    int connection;
    Reply outcome; /* of the requests since the last reply */
    Buffer payload;
} Stream;

/* NULL unless the client holds `size` bytes there. */
static Block *block_at(const Stream *stream, Place place, int64_t size) {
    if ((uint64_t)place.block >= MAX_BLOCKS || place.offset < 0 || size < 0) return NULL;
    pthread_mutex_lock(&stream->session->lock);
    Block *block = stream->session->blocks[place.block];
    pthread_mutex_unlock(&stream->session->lock);
    return block && size <= block->size - place.offset ? block : NULL;
}

static uint8_t *address_of(const Stream *stream, Place place, int64_t size) {
    Block *block = block_at(stream, place, size);
    return block ? block->data + place.offset : NULL;
}

static void copy(Stream *stream, void *to, const void *from, int64_t size) {
    Reply *outcome = &stream->outcome;
    if (outcome->status != STATUS_OK) return;
    outcome->status = to && from
                          ? stream->backend->copy(stream->worker->stream, to, from, size, &outcome->error)
                          : FAIL(&outcome->error, "a copy reaches outside the memory that the server lent");
}

static void finish_work(Stream *stream) {
    Error error;
    bool failed = stream->backend->wait(stream->worker->stream, &error) != STATUS_OK;
    if (failed) stream->outcome = (Reply){.status = STATUS_FAILED, .error = error};
    /* The lock also publishes this stream's results to the client's other streams. */
    pthread_mutex_lock(&stream->session->lock);
    stream->session->device_failed |= failed;
    pthread_mutex_unlock(&stream->session->lock);
}

static bool receive_into(const Stream *stream, Buffer *buffer, int64_t size) {
    Error ignored;
    return size >= 0 && buffer_reserve(buffer, size, &ignored) == STATUS_OK &&
           receive_all(stream->connection, buffer->data, (size_t)size, NULL);
}

static bool upload(Stream *stream, const Request *request) {
    Block *block = block_at(stream, request->to, request->size);
    if (!block || !receive_into(stream, &block->echo, request->size)) return false;
    copy(stream, block->data + request->to.offset, block->echo.data, request->size);
    return true;
}

/* The client sends nothing while it waits, so this is true only once it has gone. */
static bool client_has_gone(const Stream *stream) {
    struct pollfd end = {stream->connection, POLLRDHUP};
    return poll(&end, 1, 0) > 0;
}

static bool run(Stream *stream, const Request *request) {
    RunRequest job;
    if (!receive_all(stream->connection, &job, sizeof job, NULL) ||
        !receive_into(stream, &stream->payload, request->size) || client_has_gone(stream))
        return false;
    if (stream->outcome.status != STATUS_OK) return true;
    const Op *op = (const Op *)((intptr_t)settings_options + job.op); /* NOLINT(performance-no-int-to-ptr) */
    const Block *table = block_at(stream, job.table, job.stage.table_bytes);
    job.stage.op = op;
    job.stage.name = op->name;
    job.stage.params = stream->payload.data;
    job.stage.table = table ? table->echo.data : NULL;
    Band band = {.stage = &job.stage,
                 .in = address_of(stream, job.in, rows_bytes(&job.stage.in, job.in_rows)),
                 .in_rows = job.in_rows,
                 .out = address_of(stream, job.out, stage_out_bytes(&job.stage, job.out_rows)),
                 .out_rows = job.out_rows,
                 .table = address_of(stream, job.table, 0),
                 .scratch = &stream->worker->scratch,
                 .stream = stream->worker->stream,
                 .threads = (int)job.threads,
                 .note = (int64_t *)address_of(stream, job.note, NOTE_BYTES),
                 .operand = address_of(stream, job.operand, 0)};
    if (!band.out || (!band.in && op_has_input(op))) return false;
    stream->outcome.status = stream->backend->run(stream->backend, &band, &stream->outcome.error);
    return true;
}

static bool reply(Stream *stream, const Request *request) {
    bool downloads = request->ask == ASK_DOWNLOAD;
    if (downloads) {
        const uint8_t *from = address_of(stream, request->from, request->size);
        Error ignored;
        if (!from || buffer_reserve(&stream->payload, request->size, &ignored) != STATUS_OK) return false;
        copy(stream, stream->payload.data, from, request->size);
    }
    finish_work(stream);
    bool good = stream->outcome.status == STATUS_OK;
    if (!send_all(stream->connection, &stream->outcome, sizeof stream->outcome, -1)) return false;
    /* The client will try again with smaller bands. */
    if (!good) worker_trim(stream->worker);
    if (downloads || request->size != KEEP_FAILURE) stream->outcome.status = STATUS_OK;
    return !downloads || !good || send_all(stream->connection, stream->payload.data, (size_t)request->size, -1);
}

static bool carry_out(Stream *stream, const Request *request) {
    switch (request->ask) {
    case ASK_COPY:
        copy(stream, address_of(stream, request->to, request->size),
             address_of(stream, request->from, request->size), request->size);
        return true;
    case ASK_UPLOAD:
        return upload(stream, request);
    case ASK_RUN:
        return run(stream, request);
    case ASK_DOWNLOAD:
    case ASK_WAIT:
        return reply(stream, request);
    default:
        return false;
    }
}

void serve_stream(Session *session, int connection, Worker *worker) {
    Stream stream = {session, session->backend, worker, connection, .payload = {.memory = &host_memory}};
    for (Request request; receive_all(connection, &request, sizeof request, NULL);)
        if (!carry_out(&stream, &request)) break;
    finish_work(&stream);
    buffer_free(&stream.payload);
}
