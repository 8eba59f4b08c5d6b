#include "cli/server/client.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "cli/native/settings.h"
#include "cli/server/address.h"

/* The server's buffers are already pinned, so more workers cost little. */
enum { BAND_BYTES = 2 << 20, MAX_WORKERS = 16 };

typedef struct {
    int connection;
    Bytes queued; /* requests that go out together, at the next wait */
} Stream;

/* Each of the server's blocks has addresses here: shared memory, or a reservation that is never touched. */
static struct {
    uint8_t *start;
    size_t size;
} blocks[MAX_BLOCKS];
static int64_t block_end;
static int control;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER; /* over those three */
static _Thread_local Stream *unfinished;                 /* this thread's stream, while it has work queued */

static Status server_lost(Error *error) {
    error_set(error, "the gpuimg server went away in the middle of the work; run the command again");
    error->fault = FAULT_DEVICE_LOST;
    return STATUS_FAILED;
}

static Status receive_reply(int connection, Reply *reply, int *descriptor, Error *error) {
    if (!receive_all(connection, reply, sizeof *reply, descriptor)) return server_lost(error);
    if (reply->status != STATUS_OK) *error = reply->error;
    return (Status)reply->status;
}

static Status ask(Request request, Reply *reply, int *descriptor, Error *error) {
    pthread_mutex_lock(&lock);
    Status status = send_all(control, &request, sizeof request, -1)
                        ? receive_reply(control, reply, descriptor, error)
                        : server_lost(error);
    pthread_mutex_unlock(&lock);
    return status;
}

static Place place_of(const void *pointer) {
    Place place = {NO_BLOCK, 0};
    pthread_mutex_lock(&lock);
    for (int64_t i = 0; i < block_end && place.block == NO_BLOCK; i++) {
        uintptr_t offset = (uintptr_t)pointer - (uintptr_t)blocks[i].start;
        if (offset < blocks[i].size) place = (Place){i, (int64_t)offset};
    }
    pthread_mutex_unlock(&lock);
    return place;
}

static void enqueue(Stream *stream, Request request) {
    bytes_append(&stream->queued, &request, sizeof request);
    unfinished = stream;
}

static Status flush(Stream *stream, Error *error) {
    TRY(bytes_status(&stream->queued, error));
    bool sent = send_all(stream->connection, stream->queued.data, stream->queued.size, -1);
    stream->queued.size = 0;
    return sent ? STATUS_OK : server_lost(error);
}

static Status finish_with(Stream *stream, Request request, Error *error) {
    Reply reply;
    enqueue(stream, request);
    unfinished = NULL;
    TRY(flush(stream, error));
    return receive_reply(stream->connection, &reply, NULL, error);
}

static Status wait_for_stream(void *stream, Error *error) {
    return finish_with(stream, (Request){ASK_WAIT}, error);
}

static Status allocate(Ask kind, size_t size, void **block, Error *error) {
    Reply reply;
    int shared = -1;
    TRY(ask((Request){kind, (int64_t)size}, &reply, &shared, error));
    *block = kind == ASK_SHARED_BLOCK
                 ? mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_POPULATE, shared, 0)
                 : mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (shared >= 0) close(shared);
    if (*block == MAP_FAILED) return FAIL_MEMORY(error);
    pthread_mutex_lock(&lock);
    blocks[reply.block].start = *block;
    blocks[reply.block].size = size;
    block_end = max64(block_end, reply.block + 1);
    pthread_mutex_unlock(&lock);
    return STATUS_OK;
}

static Status allocate_on_device(size_t size, void **block, Error *error) {
    return allocate(ASK_DEVICE_BLOCK, size, block, error);
}

static Status allocate_shared(size_t size, void **block, Error *error) {
    return allocate(ASK_SHARED_BLOCK, size, block, error);
}

static void release(void *block) {
    Reply reply;
    Error ignored;
    /* Queued work may still use the block. Any failure of it stays on the stream, for the real wait. */
    if (unfinished) finish_with(unfinished, (Request){ASK_WAIT, .size = KEEP_FAILURE}, &ignored);
    Place place = place_of(block);
    pthread_mutex_lock(&lock);
    size_t size = blocks[place.block].size;
    blocks[place.block].size = 0;
    pthread_mutex_unlock(&lock);
    munmap(block, size);
    ask((Request){ASK_RELEASE, .to = place}, &reply, NULL, &ignored);
}

static const Memory device_memory = {allocate_on_device, release}, shared_memory = {allocate_shared, release};

static Status open_stream(void **handle, Error *error) {
    Reply reply;
    int connection = -1;
    TRY(ask((Request){ASK_STREAM}, &reply, &connection, error));
    Stream *stream = *handle = calloc(1, sizeof *stream);
    if (!stream) return FAIL_MEMORY(error);
    stream->connection = connection;
    return connection >= 0 ? STATUS_OK : FAIL(error, "too many open files to reach the gpuimg server");
}

static void close_stream(void *handle) {
    Stream *stream = handle;
    if (unfinished == stream) unfinished = NULL;
    close(stream->connection);
    bytes_free(&stream->queued);
    free(stream);
}

static Status copy(void *handle, void *to, const void *from, int64_t size, Error *error) {
    Stream *stream = handle;
    Request request = {ASK_COPY, size, place_of(to), place_of(from)};
    if (request.to.block == NO_BLOCK) {
        request.ask = ASK_DOWNLOAD;
        TRY(finish_with(stream, request, error));
        return receive_all(stream->connection, to, (size_t)size, NULL) ? STATUS_OK : server_lost(error);
    }
    if (request.from.block == NO_BLOCK) request.ask = ASK_UPLOAD;
    enqueue(stream, request);
    if (request.ask == ASK_COPY) return STATUS_OK;
    TRY(flush(stream, error));
    return send_all(stream->connection, from, (size_t)size, -1) ? STATUS_OK : server_lost(error);
}

static Status run(const Backend *backend, const Band *band, Error *error) {
    Stream *stream = band->stream;
    const Stage *stage = band->stage;
    RunRequest request = {(intptr_t)stage->op - (intptr_t)settings_options,
                          *stage,
                          band->in_rows,
                          band->out_rows,
                          place_of(band->in),
                          place_of(band->out),
                          place_of(band->table),
                          place_of(band->note),
                          place_of(band->operand),
                          band->threads};
    enqueue(stream, (Request){ASK_RUN, (int64_t)stage->op->params_size});
    bytes_append(&stream->queued, &request, sizeof request);
    if (stage->params) bytes_append(&stream->queued, stage->params, stage->op->params_size);
    return STATUS_OK;
}

bool server_open_backend(bool needs_gpu, Backend *backend) {
    Greeting greeting;
    control = call_server(HELLO_WORK, &greeting);
    if (control < 0) return false;
    if (!is_own_build(greeting.build) || (needs_gpu && !greeting.has_gpu)) {
        close(control);
        return false;
    }
    *backend = (Backend){.band_bytes = BAND_BYTES,
                         .max_workers = MAX_WORKERS,
                         .memory = &device_memory,
                         .staging = &shared_memory,
                         .open_stream = open_stream,
                         .close_stream = close_stream,
                         .copy = copy,
                         .run = run,
                         .wait = wait_for_stream};
    snprintf(backend->name, sizeof backend->name, "%.100s, through the server", greeting.device);
    return true;
}
