/* The man page and the shell completions, from the tables of ops, tools and options. */
#pragma once

#include "ops/core/bytes.h"

void write_man_page(Bytes *out);
void write_bash_completion(Bytes *out);
void write_zsh_completion(Bytes *out);
