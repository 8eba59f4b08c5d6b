/* The state of a run, from the outside in. runner.h is the way in for a front end.
 *
 *     Run     the whole command
 *     Lane    one thread of it, with the buffers that it keeps from one image to the next
 *     Job     one input, or one source or collector, on its way to all of its results
 *     Image   one image of a job
 */
#pragma once

#include "cli/run/budget.h"
#include "cli/run/device.h"
#include "cli/run/files/claims.h"
#include "cli/run/files/destination.h"
#include "cli/run/observer.h"
#include "cli/run/recipe.h"
#include "formats/core/decoder.h"
#include "ops/engine/executor.h"
#include "ops/engine/turns.h"

typedef struct {
    const Settings *settings;
    const Observer *observer;
    Device *device;
    Timeline *timeline; /* NULL without --time */
    Totals *totals;

    Recipe *recipe;
    Claims claims;
    Operand **kept; /* by node: what each NODE_KEEP has gathered from the jobs so far */
    /* By node: --skip-existing leaves this leaf out for all inputs, as the one result that it serves exists. */
    bool is_made[MAX_NODES];
} Run;

typedef struct {
    Run *run;
    Executor on_cpu, on_gpu; /* the second gets its back end when it is first used */
    /* Whole images, each in the memory of the device that made it. */
    Buffer decoded;           /* from the card's decoder */
    Buffer result;            /* for the card's encoder, or for a frame's turn to write */
    Buffer shared[MAX_NODES]; /* by node: its result, if it has several readers */
    Buffer split[MAX_NODES];  /* by node: its input, if it makes several images of that */
} Lane;

/* A place in a queue. Jobs and frames are worked on side by side, and take turns where order shows. */
typedef struct {
    Turns *turns; /* NULL if there is no queue */
    int64_t number;
} Turn;

/* What a job holds for one node of the recipe. */
typedef struct {
    bool is_wanted;           /* false if --skip-existing leaves out every result that it leads to */
    Destination *destination; /* of NODE_WRITE, once an image has got there */
    Operand *kept;            /* of NODE_KEEP, likewise */
} JobNode;

typedef struct {
    Lane *lane;
    int root;
    InputFile input;
    Turn turn;      /* among the jobs of a batch, for reports and operands */
    Budget *budget; /* NULL for a job that runs alone */

    JobNode *nodes;
    Input source; /* open while a root that reads a file runs */
    int64_t budget_held, most_held;
    const char *format_name; /* of the input: its first image's, or under a report the current one's */
    int64_t page_count;      /* of the input, if a report asks for it; else 0 */
    bool stays_on_cpu;
    bool has_shown_results; /* some have left the process, so the job cannot start again */
    /* A report may fail an image, as compare --max-diff does. The job's files are finished all the same. */
    bool has_verdict;
    Error verdict;
} Job;

typedef struct {
    Job *job;
    Lane *lane;      /* a frame's is not its job's */
    int64_t page;    /* its number in the input */
    Turn turn;       /* among the frames of a stream, for everything in the job */
    bool shows_rows; /* a source's progress is told in rows */
} Image;

/* Returns once it is this one's turn. It fails if an earlier one has failed, whose error is the one to show. */
static inline Status wait_for_turn(Turn turn, Error *error) {
    return !turn.turns || turns_wait(turn.turns, turn.number) ? STATUS_OK : FAIL(error, "cancelled");
}

static inline const Node *node_at(const Job *job, int node) {
    return &job->lane->run->recipe->nodes[node];
}

/* True if a node of the job's tree matches. */
static inline bool has_node(const Job *job, bool (*matches)(const Node *node)) {
    const Recipe *recipe = job->lane->run->recipe;
    for (int node = job->root; node < recipe->count; node++)
        if (matches(node_at(job, node)) && recipe_root_of(recipe, node) == job->root) return true;
    return false;
}

/* Lets the op that a NODE_KEEP gathers for make less of the images so far, as project does. */
static inline Status condense_kept(const Job *job, int node, Operand *kept, Error *error) {
    Step step = node_at(job, node_at(job, node)->for_op)->step;
    int threads = (int)job->lane->run->settings->threads;
    return step.op->condense ? step.op->condense(step.params, kept, threads, error) : STATUS_OK;
}
