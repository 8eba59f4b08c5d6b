/* What a command does, as a graph. A front end builds one, and runner.h runs it.
 *
 * Each node but a root takes its images from one earlier node, so the nodes form trees. A root reads files, or
 * is a source or a collector. A leaf writes a file, prints a report, or keeps its images as the operand of an
 * op in another tree, which is how an op gets several inputs. That tree runs later, so operands must form no
 * circle.
 *
 *     thumbnail 400x then composite logo.png --to s.jpg also stats photo.jpg
 *
 *     read logo.png ── keep ···················┐
 *     read photo.jpg ─┬─ thumbnail ── composite ── write s.jpg
 *                     └─ stats
 */
#pragma once

#include "cli/run/files/target.h"
#include "ops/engine/op.h"

enum { MAX_NODES = 1024, NO_NODE = -1 };

/* Which images of a file are read, counting from 0. */
typedef struct {
    int64_t first, last;
} Pages;

#define ALL_PAGES ((Pages){0, INT64_MAX})

typedef struct {
    const char *path; /* NULL for each of the command's inputs */
    Pages pages;
    bool turns_upright; /* as the file's orientation says */
    bool like_magick;   /* this and the next as in DecodeLimits */
    const Bytes *ink_profile;
} Reading;

typedef enum { NODE_READ, NODE_OP, NODE_KEEP, NODE_WRITE } NodeKind;

typedef struct {
    NodeKind kind;
    int from;         /* NO_NODE for a root */
    int readers;      /* how many nodes take their images from this one */
    Reading reading;  /* of NODE_READ */
    Step step;        /* of NODE_OP */
    int for_op;       /* of NODE_KEEP: the node whose operand gets the images */
    Target target;    /* of NODE_WRITE */
    Color background; /* of NODE_OP and NODE_WRITE */
} Node;

/* Starts zeroed. It owns its steps' parameters and operands, and borrows every string. */
typedef struct {
    Node *nodes;
    int count;
} Recipe;

void recipe_free(Recipe *recipe);

/* These add a node. `*node` holds the node that it takes its images from, and then the new one. They fail
 * only when memory runs out or the recipe grows past MAX_NODES. */
Status recipe_add_read(Recipe *recipe, Reading reading, int *node, Error *error);
/* The parameters are copied. A collector becomes a root, and keeps the images of `*node` if that is a node. */
Status recipe_add_op(Recipe *recipe, const Op *op, const void *params, Color background, int *node,
                     Error *error);
Status recipe_add_write(Recipe *recipe, const Target *target, Color background, int *node, Error *error);

/* Adds the images of node `from` to the operand of node `op`, after those that were added before. */
Status recipe_add_operand(Recipe *recipe, int op, int from, Error *error);

/* Returns the first node after `after` that takes its images from `node`, or NO_NODE. */
int recipe_next_reader(const Recipe *recipe, int node, int after);
int recipe_root_of(const Recipe *recipe, int node);
/* Returns the node that reads the command's inputs, or NO_NODE. */
int recipe_input(const Recipe *recipe);
/* True if the tree from `root` has a report or an operand among its leaves, where the order of inputs shows. */
bool recipe_keeps_order(const Recipe *recipe, int root);

/* True if results are named by a template, a folder or their inputs, so that the rules of a batch hold. */
bool recipe_is_batch(const Recipe *recipe);

/* Returns an op node's step, ready to be planned. */
Step recipe_step(const Recipe *recipe, int node);

/* Does the ops' work for the whole command, such as a reference orbit. `tell` may be NULL. */
Status recipe_prepare(Recipe *recipe, TellProgress tell, Error *error);
