#include <stdatomic.h>
#include <string.h>

#include "cli/bench/chain.h"
#include "ops/core/pool.h"
#include "ops/engine/executor.h"
#include "tests/unit/check.h"

enum { HEIGHT = 100, BAD_ROW = 40 };

static _Atomic int64_t rows_written;

static Status read_until_bad_row(RowReader *reader, RowRange rows, uint8_t *pixels, Error *error) {
    memset(pixels, 0, (size_t)rows_bytes(&reader->shape, rows));
    return rows.end > BAD_ROW ? FAIL(error, "row %d", (int)rows.first) : STATUS_OK;
}

static Status begin_nothing(RowWriter *writer, const Shape *shape, Error *error) {
    return STATUS_OK;
}

static Status count_rows(RowWriter *writer, RowRange rows, const uint8_t *data, size_t size, Error *error) {
    rows_written += row_count(rows);
    return STATUS_OK;
}

static bool stops_at_first_failure(bool any_order) {
    Backend backend = cpu_backend(isa_best());
    Executor executor = {.backend = &backend, .threads = 8, .band_rows = 1};
    RowReader reader = {picture_shape(9, HEIGHT, 1, 255), any_order, .read = read_until_bad_row};
    RowWriter writer = {.begin = begin_nothing, .write = count_rows};
    Chain chain;
    Error error;
    rows_written = 0;
    bool failed = chain_open(&chain, "reflect -v", &reader.shape, &error) == STATUS_OK &&
                  executor_run(&executor, &chain.plan, &reader, &writer, &error) == STATUS_FAILED;
    chain_close(&chain);
    executor_close(&executor);
    return failed && strcmp(error.cause, "row 40") == 0 && rows_written == BAD_ROW;
}

static void add_index(void *total, int index) {
    *(atomic_int *)total += index;
}

static void run_inner_job(void *total, int index) {
    pool_run(10, add_index, total);
}

void test_executor(void) {
    CHECK("the earliest failure is reported, after the rows before it (file)", stops_at_first_failure(true));
    CHECK("the earliest failure is reported, after the rows before it (pipe)", stops_at_first_failure(false));
    atomic_int total = 0;
    pool_run(7, run_inner_job, &total);
    CHECK("pool jobs nest, and each task runs once", total == 7 * 45);
}
