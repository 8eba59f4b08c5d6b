/* --method: which kernel does an op's work on the GPU. Method 0 is the tuned default. */
#pragma once

#include "ops/core/option.h"

typedef struct {
    int index;
    int64_t block; /* threads in a block; 0 for the method's own choice */
} Method;

/* `names` starts with "default" and ends with NULL; `text` explains the others. */
#define METHOD_OPTION(Params, names, text)                                                                     \
    {                                                                                                          \
        "method", 0, "M", parse_choice, offsetof(Params, method.index),                                        \
            .choices = (names), .help = "a textbook kernel in place of the tuned default:\n" text              \
    }

#define BLOCK_OPTION(Params)                                                                                   \
    {                                                                                                          \
        "block", 0, "N", parse_integer, offsetof(Params, method.block), 32, 1024,                              \
            .help = "threads in a block of a textbook kernel (default 256)"                                    \
    }

/* The methods of the ops that only move samples. Each textbook one holds a sample in an int. */
enum { MOVE_DEFAULT, MOVE_UNCOALESCED, MOVE_COALESCED, MOVE_SHARED };

#define MOVE_METHOD_NAMES "default", "uncoalesced", "coalesced"
#define MOVE_METHODS_HELP                                                                                      \
    "uncoalesced  an int a sample; a warp goes down a column\n"                                                \
    "coalesced    an int a sample; a warp goes along a row"
