#include "tests/parity/trial.h"

#include <string.h>

#include "cli/bench/chain.h"

typedef struct {
    RowReader base;
    const uint8_t *pixels;
    int64_t next_row;
} MemoryReader;

typedef struct {
    RowWriter base;
    Bytes *result;
    int64_t stride, next_row;
} MemoryWriter;

static Status check_order(bool any_order, int64_t *next_row, RowRange rows, Error *error) {
    if (any_order) return STATUS_OK;
    if (rows.first != *next_row) return FAIL(error, "rows came out of order");
    *next_row = rows.end;
    return STATUS_OK;
}

static Status read_rows(RowReader *base, RowRange rows, uint8_t *pixels, Error *error) {
    MemoryReader *reader = (MemoryReader *)base;
    memcpy(pixels, reader->pixels + rows.first * row_bytes(&base->shape),
           (size_t)rows_bytes(&base->shape, rows));
    return check_order(base->any_order, &reader->next_row, rows, error);
}

static Status begin_image(RowWriter *base, const Shape *shape, Error *error) {
    MemoryWriter *writer = (MemoryWriter *)base;
    writer->stride = row_bytes(shape);
    uint8_t *room = bytes_extend(writer->result, (size_t)image_bytes(shape));
    if (room) memset(room, 0x5a, writer->result->size);
    return bytes_status(writer->result, error);
}

static Status write_rows(RowWriter *base, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    MemoryWriter *writer = (MemoryWriter *)base;
    memcpy(writer->result->data + rows.first * writer->stride, data, size);
    return check_order(base->any_order, &writer->next_row, rows, error);
}

static Status run_chain(Chain *chain, const Trial *trial, Executor *executor, Bytes *result, Error *error) {
    MemoryReader reader = {{.shape = trial->shape, .any_order = !trial->in_order, .read = read_rows},
                           trial->pixels};
    MemoryWriter writer = {{.begin = begin_image, .any_order = !trial->in_order, .write = write_rows}, result};
    const Op *last = last_op(&chain->command);
    TRY(executor_run(executor, &chain->plan, first_op(&chain->command)->kind == OP_SOURCE ? NULL : &reader.base,
                     last->report ? NULL : &writer.base, error));
    if (last->report) {
        const Stage *stage = &chain->plan.stages[chain->plan.count - 1];
        stage->op->report(stage, true, result);
    }
    return bytes_status(result, error);
}

Status run_trial(const Trial *trial, Executor *executor, Bytes *result, Error *error) {
    Chain chain;
    result->size = 0;
    Status status = chain_open(&chain, trial->chain, &trial->shape, error);
    if (status == STATUS_OK) status = run_chain(&chain, trial, executor, result, error);
    chain_close(&chain);
    return status;
}
