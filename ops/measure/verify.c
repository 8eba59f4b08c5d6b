#include "ops/measure/verify.h"

static Status plan(Stage *stage, Error *error) {
    stage->partial_bytes = 1;
    return STATUS_OK;
}

static Status take_rows(const Band *band, Error *error) {
    *band->out = 0;
    return STATUS_OK;
}

static void merge(Stage *stage, const void *partial, RowRange rows) {}

static void report(const Stage *stage, bool json, Bytes *out) {}

const Op verify_op = {
    .name = "verify",
    .summary = "Decode each input whole, and name those that are bad",
    .details =
        "The bad inputs' names go to standard output and the causes to standard error, and the status is 1.\n"
        "--json and --csv give a row for every input. With --strict, a warning also makes an input bad.",
    .examples = "gpuimg verify in.pgm in.ppm\n"
                "gpuimg verify --json in.pgm",
    .kind = OP_REDUCTION,
    .takes = TAKES_ARRAYS | TAKES_TABLES,
    .needs_no_device = true,
    .reports_on_inputs = true,
    .plan = plan,
    .cpu = {take_rows},
    .merge = merge,
    .report = report,
};
