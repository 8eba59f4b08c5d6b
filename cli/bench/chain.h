/* A chain of ops given as one line of text and planned for a shape, for benchmarks and tests. */
#pragma once

#include "cli/native/command.h"

typedef struct {
    char text[512];
    Command command;
    Recipe recipe; /* of its ops alone */
    Plan plan;
} Chain;

/* A source ignores `in`. Call chain_close() whatever the result. */
Status chain_open(Chain *chain, const char *text, const Shape *in, Error *error);
void chain_close(Chain *chain);
