/* Any text, made safe as a string of JSON or a cell of CSV. */
#pragma once

#include "ops/core/bytes.h"

void append_json_string(Bytes *out, const char *text);

/* Text that a spreadsheet would take for a formula gets `guard` before it. "./" leaves a path naming its file.
 */
void append_csv_cell(Bytes *out, const char *text, const char *guard);
