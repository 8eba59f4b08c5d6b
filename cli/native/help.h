/* Help and version text, made from the tables of ops, options and formats. */
#pragma once

#include "cli/native/tools.h"
#include "ops/engine/op.h"

#define VERSION "0.1.0"
#define PURPOSE "image processing on CUDA, with the same bytes on the CPU"
#define SYNOPSIS(line_break)                                                                                   \
    "gpuimg OP [ARG...] [OPTION...] [then OP ...] [IN [OUT]]" line_break                                       \
    "gpuimg OP [ARG...] [OPTION...] [then OP ...] --out-dir DIR IN..." line_break                              \
    "gpuimg OP ... --to NAME [also OP ... --to NAME] IN..."
#define EXIT_STATUSES "0 done, 1 bad input or failed I/O, 2 usage, 3 a required GPU is unusable."

void print_main_help(void);
/* Fails unless `topic` is one that the main help names. */
Status print_topic_help(const char *topic, Error *error);
void print_op_help(const Op *op);
void print_tool_help(const Tool *tool);
void print_version(void);
