/* A stream only collects requests. They go to the server together when it waits, as one round trip. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/server/client.h"
#include "cli/server/client/blocks.h"

/* The server's buffers are already pinned, so more workers cost little. */
enum { BAND_BYTES = 2 << 20, MAX_WORKERS = 16 };

/* A smaller block costs no round trip, and a full card shows when it is first used. One for a whole image is
 * worth asking for, so that the command learns of a full card before it has consumed its input. */
enum { LARGE_BLOCK_BYTES = 8 << 20 };

enum { RELAY_BYTES = 8 << 20 };

typedef struct {
    Bytes message; /* empty, or room for a header and then requests */
    Bytes held;    /* the blocks that those name */
    Buffer relay;  /* shared memory, for large copies between the device and the command's own memory */
    bool relay_is_queued;
} RequestQueue;

static void append(RequestQueue *queue, const void *data, size_t size) {
    static const uint8_t zeros[MESSAGE_ALIGNMENT];
    if (queue->message.size == 0) bytes_append(&queue->message, &(MessageHeader){0}, sizeof(MessageHeader));
    if (size > 0) bytes_append(&queue->message, data, size);
    bytes_append(&queue->message, zeros, -size % MESSAGE_ALIGNMENT);
}

static void enqueue(RequestQueue *queue, Request request) {
    append(queue, &request, sizeof request);
}

static Status send_queue(RequestQueue *queue, Answer *answer, Error *error) {
    MessageHeader header = {(int64_t)(queue->message.size - sizeof header)};
    header.returned_blocks = blocks_collect_unused(&queue->message);
    if (!queue->message.out_of_memory) memcpy(queue->message.data, &header, sizeof header);
    Status status = link_round_trip(&queue->message, answer, error);
    queue->message.size = 0;
    queue->relay_is_queued = false;
    blocks_let_go(&queue->held);
    return status;
}

static Status wait_for_stream(void *stream, Error *error) {
    RequestQueue *queue = stream;
    bool is_empty = queue->message.size == 0 && !queue->message.out_of_memory;
    return is_empty ? STATUS_OK : send_queue(queue, &(Answer){0}, error);
}

static Status allocate_now(Ask ask, size_t size, void **start, Error *error) {
    RequestQueue queue = {0};
    Answer answer = {0};
    Place block = blocks_number((int64_t)size);
    enqueue(&queue, (Request){ask, .to = block});
    Status status = send_queue(&queue, &answer, error);
    bytes_free(&queue.message);
    TRY(status);
    if (ask == ASK_SHARED_BLOCK && answer.descriptor < 0)
        return FAIL(error, "too many open files to reach the gpuimg server");
    status = blocks_map(block, answer.descriptor, start, error);
    if (answer.descriptor >= 0) close(answer.descriptor);
    return status;
}

static Status allocate_on_device(size_t size, void **start, Error *error) {
    return size >= LARGE_BLOCK_BYTES ? allocate_now(ASK_DEVICE_BLOCK, size, start, error)
                                     : blocks_map(blocks_number((int64_t)size), -1, start, error);
}

static Status allocate_shared(size_t size, void **start, Error *error) {
    return allocate_now(ASK_SHARED_BLOCK, size, start, error);
}

static const Memory device_memory = {allocate_on_device, blocks_unmap},
                    shared_memory = {allocate_shared, blocks_unmap};

static Status open_stream(void **stream, Error *error) {
    RequestQueue *queue = *stream = calloc(1, sizeof *queue);
    if (!queue) return FAIL_MEMORY(error);
    queue->relay.memory = &shared_memory;
    return STATUS_OK;
}

static void close_stream(void *stream) {
    RequestQueue *queue = stream;
    blocks_let_go(&queue->held);
    bytes_free(&queue->held);
    bytes_free(&queue->message);
    buffer_free(&queue->relay);
    free(queue);
}

static Place hold(RequestQueue *queue, const void *pointer) {
    return blocks_hold(pointer, NULL, &queue->held);
}

static Status upload_through_relay(RequestQueue *queue, uint8_t *to, const uint8_t *from, int64_t size,
                                   Error *error) {
    for (int64_t done = 0; done < size; done += RELAY_BYTES) {
        int64_t piece = min64(size - done, RELAY_BYTES);
        if (queue->relay_is_queued) TRY(wait_for_stream(queue, error));
        TRY(buffer_reserve(&queue->relay, piece, error));
        memcpy(queue->relay.data, from + done, (size_t)piece);
        enqueue(queue, (Request){ASK_COPY_IN, piece, hold(queue, to + done), hold(queue, queue->relay.data)});
        queue->relay_is_queued = true;
    }
    return STATUS_OK;
}

static Status download_through_relay(RequestQueue *queue, uint8_t *to, const uint8_t *from, int64_t size,
                                     Error *error) {
    for (int64_t done = 0; done < size; done += RELAY_BYTES) {
        int64_t piece = min64(size - done, RELAY_BYTES);
        TRY(buffer_reserve(&queue->relay, piece, error));
        enqueue(queue, (Request){ASK_COPY, piece, hold(queue, queue->relay.data), hold(queue, from + done)});
        TRY(wait_for_stream(queue, error));
        memcpy(to + done, queue->relay.data, (size_t)piece);
    }
    return STATUS_OK;
}

/* As in CUDA, a copy has finished with the command's own memory by the time that it returns. */
static Status copy(void *stream, void *to, const void *from, int64_t size, Error *error) {
    RequestQueue *queue = stream;
    if (size == 0) return STATUS_OK;
    bool is_from_shared = false;
    Request request = {ASK_COPY, size, hold(queue, to), blocks_hold(from, &is_from_shared, &queue->held)};
    if (request.to.block == NO_BLOCK) {
        if (size > MAX_INLINE_BYTES) return download_through_relay(queue, to, from, size, error);
        request.ask = ASK_DOWNLOAD;
        enqueue(queue, request);
        return send_queue(queue, &(Answer){to, (size_t)size}, error);
    }
    if (request.from.block == NO_BLOCK) {
        if (size > MAX_INLINE_BYTES) return upload_through_relay(queue, to, from, size, error);
        request.ask = ASK_UPLOAD;
        enqueue(queue, request);
        append(queue, from, (size_t)size);
        return STATUS_OK;
    }
    if (is_from_shared) request.ask = ASK_COPY_IN;
    enqueue(queue, request);
    return STATUS_OK;
}

static Status run(const Backend *backend, const Band *band, Error *error) {
    RequestQueue *queue = band->stream;
    const Stage *stage = band->stage;
    size_t params_size = stage->params ? stage->op->params_size : 0;
    RunRequest request = {.op = op_to_number(stage->op),
                          .stage = *stage,
                          .in_rows = band->in_rows,
                          .out_rows = band->out_rows,
                          .in = hold(queue, band->in),
                          .out = hold(queue, band->out),
                          .table = hold(queue, band->table),
                          .note = hold(queue, band->note),
                          .operand = hold(queue, band->operand),
                          .threads = band->threads};
    enqueue(queue, (Request){ASK_RUN, (int64_t)params_size});
    append(queue, &request, sizeof request);
    append(queue, stage->params, params_size);
    return STATUS_OK;
}

Backend server_backend(const Greeting *greeting) {
    Backend backend = {.band_bytes = BAND_BYTES,
                       .max_workers = MAX_WORKERS,
                       .memory = &device_memory,
                       .staging = &shared_memory,
                       .open_stream = open_stream,
                       .close_stream = close_stream,
                       .copy = copy,
                       .run = run,
                       .wait = wait_for_stream};
    snprintf(backend.name, sizeof backend.name, "%.70s, through the server%s", greeting->device,
             link_started_server() ? ", which this command started" : "");
    return backend;
}
