/* Help and version text, made from the tables of ops, options and formats. */
#pragma once

#include "cli/tools.h"
#include "ops/core/op.h"

void print_main_help(void);
void print_op_help(const Op *op);
void print_tool_help(const Tool *tool);
void print_version(void);
