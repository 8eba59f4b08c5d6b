/* Walks an image down the recipe's tree. Each straight run of nodes is planned and executed as one branch, so a
 * plain chain streams from its input to its output. Where the tree forks, the image so far is stored on the
 * device, and each reader starts a branch from that. */
#pragma once

#include "cli/run/image/branch_state.h"

typedef struct {
    int count;
    int16_t nodes[MAX_NODES];
} Readers;

/* Lists the nodes that take their images from `node`, but for those that --skip-existing has made needless. */
Readers wanted_readers(const Job *job, int node);

/* Sends `input`, which is the result of `node`, to some of that node's readers. */
Status run_readers(Image *image, int node, const Readers *readers, BranchInput input, Error *error);

/* Runs a job whose root is a source or a collector, for each image that it makes. */
Status run_made_images(Image *image, Error *error);
