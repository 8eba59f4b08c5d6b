#include "cli/native/tools.h"

#include <string.h>

const Tool *const tool_table[] = {&magick_tool, &devices_tool, &serve_tool, &bench_tool, &generate_tool, NULL};

const Tool *tool_named(const char *name) {
    for (const Tool *const *tool = tool_table; *tool; tool++)
        if (strcmp((*tool)->name, name) == 0) return *tool;
    return NULL;
}
