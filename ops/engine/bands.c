#include "ops/engine/bands.h"

void trace_rows(const Pass *pass, RowRange out, RowRange rows[MAX_STAGES + 1]) {
    rows[pass->end] = out;
    for (int i = pass->end - 1; i >= pass->first; i--) {
        const Stage *stage = &pass->plan->stages[i];
        if (!op_has_input(stage->op))
            rows[i] = all_rows(&stage->in);
        else if (stage->op->needs)
            rows[i] = stage->op->needs(stage, rows[i + 1]);
        else
            rows[i] = stage->needs_whole_input ? all_rows(&stage->in) : rows[i + 1];
    }
}

void trace_band(const Pass *pass, const Banding *banding, int64_t index, RowRange rows[MAX_STAGES + 1]) {
    int64_t first = index * banding->rows, height = shape_before(pass->plan, pass->end)->height;
    trace_rows(pass, (RowRange){first, min64(first + banding->rows, height)}, rows);
}

typedef struct {
    int64_t largest, total;
} Footprint;

/* The bytes that a band in the middle of the image occupies on its way. */
static Footprint footprint(const Pass *pass, int64_t band_rows) {
    int64_t height = shape_before(pass->plan, pass->end)->height;
    int64_t count = min64(band_rows, height), first = (height - count) / 2;
    RowRange rows[MAX_STAGES + 1];
    trace_rows(pass, (RowRange){first, first + count}, rows);
    Footprint bytes = {0, 0};
    for (int i = pass->first + (pass->stored_in && pass->first < pass->end); i <= pass->end; i++) {
        int64_t size = rows_bytes(shape_before(pass->plan, i), rows[i]);
        bytes.largest = max64(bytes.largest, size);
        bytes.total += size;
    }
    return bytes;
}

/* Filters make neighbouring bands share rows. This is true while they are a fair part of the work or, once
 * memory counts for more than time, most of it. In a long chain, time always counts for more. */
static bool overlap_is_costly(const Pass *pass, int64_t rows) {
    enum { LARGE_BAND = 16 << 20, LONG_CHAIN = 8 };
    Footprint doubled = footprint(pass, 2 * rows);
    bool saves_memory = doubled.largest > LARGE_BAND && doubled.total < LONG_CHAIN * doubled.largest;
    return doubled.total * 10 < footprint(pass, rows).total * (saves_memory ? 13 : 18);
}

static int64_t choose_rows(const Pass *pass, int64_t band_bytes, int64_t multiple, int workers) {
    int64_t height = shape_before(pass->plan, pass->end)->height, rows = multiple;
    while (rows < height && footprint(pass, 2 * rows).largest <= band_bytes)
        rows *= 2;
    while (2 * rows <= ceil_div(height, workers) && overlap_is_costly(pass, rows))
        rows *= 2;
    return rows;
}

static int64_t choose_band_bytes(const Pass *pass, const Backend *backend) {
    /* Bands that never leave the card need no pinned memory, and few large launches are quicker. */
    int64_t bytes = backend->band_bytes * (backend->staging && pass->stored_in && pass->stored_out ? 32 : 1);
    for (int i = pass->first; i < pass->end && !backend->staging; i++) {
        int64_t wanted = pass->plan->stages[i].op->cpu_band_bytes;
        if (wanted > 0) bytes = min64(bytes, wanted);
    }
    /* A band should outweigh a large partial result, such as a 16-bit histogram. */
    return pass->first < pass->end ? max64(bytes, 4 * pass->plan->stages[pass->end - 1].partial_bytes) : bytes;
}

/* Bands gain nothing where rows that come in order go straight to their place in the host's memory. */
static bool is_one_read(const Pass *pass, const Executor *executor) {
    return pass->first == pass->end && pass->stored_out && pass->reader && !pass->reader->any_order &&
           !executor->backend->staging && executor->band_rows == 0;
}

Banding choose_banding(const Pass *pass, const Executor *executor) {
    if (is_one_read(pass, executor))
        return (Banding){.rows = max64(pass->reader->shape.height, 1), .count = 1, .workers = 1};
    const RowWriter *writer = pass->writer;
    int64_t multiple = writer ? max64(writer->row_multiple, 1) : 1;
    if (pass->first < pass->end) {
        int64_t wanted = max64(pass->plan->stages[pass->end - 1].row_multiple, 1);
        multiple = multiple > 1 ? round_up(wanted, multiple) : wanted;
    }
    /* Encoding is the host's work, and wants every thread whatever the device. */
    int64_t workers = executor->threads;
    if (!writer || !writer->encode) workers = min64(workers, executor->backend->max_workers);
    /* With little to overlap, passing a serial encoder from core to core only slows it, by a quarter. */
    if (writer && writer->compresses && pass->first == pass->end && pass->reader && pass->reader->any_order)
        workers = 1;

    Banding banding;
    banding.rows = executor->band_rows > 0
                       ? round_up(executor->band_rows, multiple)
                       : choose_rows(pass, choose_band_bytes(pass, executor->backend), multiple, (int)workers);
    banding.count = ceil_div(shape_before(pass->plan, pass->end)->height, banding.rows);
    banding.workers = (int)min64(workers, banding.count);
    return banding;
}
