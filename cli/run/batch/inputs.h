/* The files of a batch or a report: from the command line, from --files-from, and from folders. */
#pragma once

#include "cli/native/command.h"

typedef struct {
    size_t path, name; /* places in `text`; the name is the path's end, as it will stand below --out-dir */
} InputEntry;

typedef struct {
    Bytes text, entries;
    int64_t count;
} InputList;

/* Refuses outputs that clash, then keeps this shard's share. Call input_list_free() whatever the result. */
Status list_inputs(const Command *command, InputList *list, Error *error);
void input_list_free(InputList *list);

const char *input_path(const InputList *list, int64_t index);
const char *input_name(const InputList *list, int64_t index);
