/* How the runner, which never prints, tells a front end what happens. */
#pragma once

#include <stdatomic.h>

#include "cli/run/files/inputs.h"
#include "ops/engine/op.h"

/* A reduction that has run, ready for its op's report(). */
typedef struct {
    const Stage *stage;
    const Metadata *metadata;
    const char *path;        /* of the input; NULL for an image from a source or a collector */
    const char *format_name; /* of that input */
    int64_t page;            /* the image's number in that input, from 0 */
    int64_t page_count;      /* of that input, for `info --all`; 0 if they were not counted */
} Report;

typedef enum { COUNTING_FILES, COUNTING_FRAMES, COUNTING_ROWS, COUNTING_PREPARATION } Counting;

/* Reports come in order, one at a time. The other functions may be called by several threads at once. */
typedef struct Observer Observer;
struct Observer {
    void (*failure)(const Error *error);
    void (*warning)(const char *file, const char *text); /* `file` may be NULL */
    Status (*report)(const Observer *observer, const Report *report, Error *error);
    /* Optional. A count starts with a call whose `done` is 0, and one runs at a time. */
    void (*progress)(Counting what, int64_t done, int64_t total);
    void *context;
    /* Optional. Called after each of the command's inputs, in order if there are reports. `failure` is NULL for
     * an input that did not fail. */
    Status (*input_done)(const Observer *observer, const char *path, const Error *failure, Error *error);
};

/* How many images a codec that the card has was used for, while the device was the GPU. */
typedef struct {
    _Atomic int64_t on_card, by_library;
} CodecCount;

/* What a run did, for a summary and for --time. */
typedef struct {
    bool is_batch;                 /* results were named by a template, a folder or their inputs */
    int64_t done, skipped, failed; /* of the command's inputs */
    PassedOver passed_over;
    atomic_bool used_cpu, used_gpu; /* for the command's own images, not counting an overlay's */
    CodecCount decoded, encoded;
} Totals;
