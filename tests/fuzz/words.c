/* Parses and plans a command line: options, geometries, colours and output patterns. */
#include <stdio.h>
#include <string.h>

#include "cli/bench/chain.h"
#include "cli/run/files/template.h"
#include "tests/fuzz/target.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    char text[256];
    snprintf(text, sizeof text, "--threads=1 --max-pixels=99999 %.*s", (int)size, (const char *)data);
    /* This would lift the limit that keeps a run short. */
    if (strstr(text + 16, "--max-pixels")) return 0;
    /* A deep zoom is slow to prepare, as it should be. */
    if (strstr(text, "span") || strstr(text, "--precision") || strstr(text, "--size")) return 0;
    Shape shape = picture_shape(37, 23, 3, 255);
    Chain chain;
    Error error;
    chain_open(&chain, text, &shape, &error);
    chain_close(&chain);
    Bytes name = {0};
    if (after_number_mark(text)) fill_in_number(text, 7, &name);
    if (template_check(text, &error) == STATUS_OK)
        template_fill(text, (FieldValue[FIELD_COUNT]){{"name", 4}}, &name);
    bytes_free(&name);
    return 0;
}
