#include "cli/server/service/requests.h"

/* Scratch comes from the cache. Kernels may still use a block that has been outgrown, so all go back together,
 * once the stream has finished. */
static _Thread_local CachedBlock *scratch_blocks;

static Status allocate_scratch(size_t size, void **data, Error *error) {
    CachedBlock *block = NULL;
    TRY(cache_take_block((int64_t)size, false, &block, error));
    block->next = scratch_blocks;
    scratch_blocks = block;
    *data = block->data;
    return STATUS_OK;
}

static void release_scratch_later(void *data) {}

static const Memory scratch_memory = {allocate_scratch, release_scratch_later};

static void return_scratch(void) {
    for (CachedBlock *next; scratch_blocks; scratch_blocks = next) {
        next = scratch_blocks->next;
        cache_return_block(scratch_blocks);
    }
}

/* Steps past the next part of the message. Returns NULL if the message is too short. */
static void *take(RequestList *list, int64_t size) {
    if (size < 0 || size > list->end - list->next) return NULL;
    void *part = list->next;
    list->next += round_up(size, MESSAGE_ALIGNMENT);
    return part;
}

static Status lend(RequestList *list, const Request *request, Error *error) {
    const CachedBlock *block = NULL;
    Status status = loans_add(list->loans, request->to, request->ask == ASK_SHARED_BLOCK, &block, error);
    if (status == STATUS_OK)
        list->descriptor = block->shared;
    else
        loans_return(list->loans, request->to.block); /* the client will never name it again */
    return status;
}

/* `upload` holds the bytes of an ASK_UPLOAD. */
static Status copy(RequestList *list, const Request *request, const uint8_t *upload, Error *error) {
    uint8_t *to = NULL, *from = NULL;
    TRY(loans_locate(list->loans, request->from, request->size, ACCESS_READ, &from, error));
    TRY(loans_locate(list->loans, request->to, request->size, ACCESS_WRITE, &to, error));
    if (request->ask == ASK_DOWNLOAD && request->size <= MAX_INLINE_BYTES) {
        to = list->download;
        list->download_size = request->size;
    }
    if (!to || (!from && !upload)) return FAIL(error, "a copy names no memory of the server's");
    if (upload) loans_keep_host_copy(list->loans, request->to, upload, request->size);
    return list->backend->copy(list->stream, to, upload ? upload : from, request->size, error);
}

/* A small table is already on the host, since it came in a message. A large one is fetched back, once. */
static Status find_table_on_host(RequestList *list, Place place, const void *on_device, Stage *stage,
                                 Error *error) {
    int64_t size = stage->table_bytes;
    stage->table = (void *)loans_host_copy(list->loans, place, size);
    if (stage->table || !on_device || size == 0) return STATUS_OK;
    Buffer fetched = {&host_memory};
    TRY(buffer_reserve(&fetched, size, error));
    Status status = list->backend->copy(list->stream, fetched.data, on_device, size, error);
    if (status == STATUS_OK) status = list->backend->wait(list->stream, error);
    if (status == STATUS_OK) loans_keep_host_copy(list->loans, place, fetched.data, size);
    buffer_free(&fetched);
    TRY(status);
    stage->table = (void *)loans_host_copy(list->loans, place, size);
    return stage->table ? STATUS_OK : FAIL_MEMORY(error);
}

static Status run(RequestList *list, RunRequest *request, void *params, Error *error) {
    Stage *stage = &request->stage;
    stage->op = op_from_number(request->op);
    stage->name = stage->op->name;
    stage->params = params;
    if (!list->backend->staging && !stage->op->cpu[ISA_PLAIN]) {
        error_set(error, "%s needs a server with a GPU", stage->name);
        error->fault = FAULT_DECLINED;
        return STATUS_FAILED;
    }
    Loans *loans = list->loans;
    uint8_t *in = NULL, *out = NULL, *table = NULL, *note = NULL, *operand = NULL;
    TRY(loans_locate(loans, request->in, rows_bytes(&stage->in, request->in_rows), ACCESS_READ, &in, error));
    TRY(loans_locate(loans, request->table, stage->table_bytes, ACCESS_READ, &table, error));
    TRY(loans_locate(loans, request->operand, 0, ACCESS_READ, &operand, error));
    TRY(loans_locate(loans, request->out, stage_out_bytes(stage, request->out_rows), ACCESS_WRITE, &out,
                     error));
    TRY(loans_locate(loans, request->note, NOTE_BYTES, ACCESS_WRITE, &note, error));
    if (!out || (!in && op_has_input(stage->op))) return FAIL(error, "a band names no memory of the server's");
    TRY(find_table_on_host(list, request->table, table, stage, error));
    Band band = {.stage = stage,
                 .in = in,
                 .in_rows = request->in_rows,
                 .out = out,
                 .out_rows = request->out_rows,
                 .table = table,
                 .scratch = &list->scratch,
                 .stream = list->stream,
                 .threads = (int)request->threads,
                 .note = (int64_t *)note,
                 .operand = operand};
    return list->backend->run(list->backend, &band, error);
}

/* The loss of the device outweighs any earlier failure. */
static void record(RequestList *list, Status status, const Error *error) {
    if (status != STATUS_OK && (list->reply->status == STATUS_OK || error->fault == FAULT_DEVICE_LOST))
        *list->reply = (Reply){status, *error};
}

static bool carry_out_next(RequestList *list) {
    const Request *request = take(list, sizeof *request);
    if (!request || (uint64_t)request->ask > ASK_RUN || *list->is_cancelled) return false;
    Ask ask = (Ask)request->ask;
    RunRequest *run_request = ask == ASK_RUN ? take(list, sizeof *run_request) : NULL;
    bool has_bytes = ask == ASK_RUN || ask == ASK_UPLOAD;
    void *bytes = has_bytes ? take(list, request->size) : NULL;
    if ((ask == ASK_RUN && !run_request) || (has_bytes && !bytes)) return false;
    if (list->reply->status != STATUS_OK && ask != ASK_UPLOAD && ask != ASK_COPY_IN) return true;
    Error error;
    Status status = run_request               ? run(list, run_request, bytes, &error)
                    : ask <= ASK_SHARED_BLOCK ? lend(list, request, &error)
                                              : copy(list, request, bytes, &error);
    record(list, status, &error);
    return true;
}

bool carry_out_requests(RequestList *list) {
    list->descriptor = -1;
    if (list->next == list->end) return true;
    if (!list->backend) return false;
    Error error;
    if (cache_take_stream(&list->stream, &error) != STATUS_OK) {
        /* The uploads cannot be done either, so the client must not go on. */
        *list->reply = (Reply){STATUS_FAILED, error};
        list->reply->error.fault = FAULT_DEVICE_LOST;
        return true;
    }
    list->scratch = (Buffer){&scratch_memory};
    bool makes_sense = true;
    while (makes_sense && list->next < list->end)
        makes_sense = carry_out_next(list);
    record(list, list->backend->wait(list->stream, &error), &error);
    buffer_free(&list->scratch);
    return_scratch();
    cache_return_stream(list->stream);
    return makes_sense;
}
