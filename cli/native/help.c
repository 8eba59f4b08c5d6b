#include "cli/native/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/native/settings.h"
#include "cuda/backend.h"
#include "formats/table.h"
#include "ops/table.h"

enum { HELP_COLUMN = 24 };

static void print_options(const char *title, const Option *options) {
    if (!options) return;
    printf("\n%s:\n", title);
    for (const Option *option = options; option->help; option++) {
        int width = printf("  ");
        if (option->letter) width += printf("-%c, ", option->letter);
        if (option->name) width += printf("--%s ", option->name);
        if (option->value) width += printf("%s ", option->value);
        printf("%*s", (int)max64(HELP_COLUMN - width, 1), "");
        for (const char *letter = option->help; *letter; letter++)
            printf("%c%*s", *letter, *letter == '\n' ? HELP_COLUMN : 0, "");
        printf("\n");
    }
}

static void print_examples(const char *lines) {
    printf("\nExamples:\n");
    while (*lines) {
        int length = (int)strcspn(lines, "\n");
        printf("  %.*s\n", length, lines);
        lines += length + (lines[length] == '\n');
    }
}

void print_main_help(void) {
    printf("gpuimg: " PURPOSE
           "\n\nUsage: " SYNOPSIS("\n       ") "\n\n"
                                               "A missing IN or OUT, or '-', is standard input or output. "
                                               "'gpuimg OP --help' explains an op.\n\n"
                                               "Ops:\n");
    for (int i = 0; op_at(i); i++)
        printf("  %-10s %s\n", op_at(i)->name, op_at(i)->summary);
    printf("\nOther commands:\n");
    for (const Tool *const *tool = tool_table; *tool; tool++)
        printf("  %-10s %s\n", (*tool)->name, (*tool)->summary);
    print_options("Options for every op", settings_options);
    print_examples("gpuimg reflect -h in.pgm out.pgm\n"
                   "gpuimg mandel --view 2 > m.ppm\n"
                   "gpuimg init 640x480 --value 128 then enlarge 3 then sum\n"
                   "gpuimg thumbnail 64x64 --out-dir thumbs in.pgm in.ppm");
    printf("\nExit status: " EXIT_STATUSES "\n");
}

void print_op_help(const Op *op) {
    printf("gpuimg %s: %s\n\nUsage: gpuimg %s", op->name, op->summary, op->name);
    for (const Option *option = op->options; option && option->help; option++)
        if (!option->name) printf(" %s", option->value);
    printf(" [OPTION...] %s\n", op->kind == OP_SOURCE ? "[OUT]" : op->report ? "[IN...]" : "[IN [OUT]]");
    if (op->details) printf("\n%s\n", op->details);
    print_options("Arguments and options", op->options);
    print_examples(op->examples);
    printf("\n'gpuimg --help' lists the options that every op takes.\n");
}

void print_tool_help(const Tool *tool) {
    printf("gpuimg %s: %s\n\nUsage: gpuimg %s %s\n", tool->name, tool->summary, tool->name, tool->arguments);
    print_options("Arguments and options", tool->options);
    print_examples(tool->examples);
}

void print_version(void) {
    const char *cuda = cuda_build_description();
    printf("gpuimg " VERSION "\nGPU:    %s\nreads: ", cuda ? cuda : "built without CUDA");
    for (const ReadFormat *const *format = read_formats; *format; format++)
        printf(" %s", (*format)->name);
    printf("\nwrites:");
    for (const WriteFormat *const *format = write_formats; *format; format++)
        printf(" %s", (*format)->name);
    printf("\n");
}
