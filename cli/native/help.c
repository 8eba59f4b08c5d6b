#include "cli/native/help.h"

#include <stdio.h>
#include <string.h>

#include "cli/native/hints.h"
#include "cuda/backend.h"
#include "formats/table.h"
#include "ops/table.h"

enum { HELP_COLUMN = 24, LINE_WIDTH = 100 };

static void print_options(OptionGroup group) {
    const Option *options = group.options;
    if (!options) return;
    printf("\n%s%s%s:\n", group.title, group.format ? " " : "", group.format ? group.format : "");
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

static void print_op_names(const OpGroup *group) {
    int width = printf("  %-*s", HELP_COLUMN, group->title);
    for (const Op *const *op = group->ops; *op; op++) {
        if (width + (int)strlen((*op)->name) >= LINE_WIDTH) width = printf("\n%*s", HELP_COLUMN + 2, "") - 1;
        width += printf(" %s", (*op)->name);
    }
    printf("\n");
}

void print_main_help(void) {
    printf("gpuimg: " PURPOSE "\n\n");
    printf("Usage: " SYNOPSIS("\n       ") "\n\n");
    printf(
        "A missing IN or OUT, or '-', is standard input or output. --cpu, --gpu and --auto pick the device,\n"
        "and --time shows where the milliseconds went.\n\nOps:\n");
    for (const OpGroup *const *group = op_groups; *group; group++)
        print_op_names(*group);
    printf("\nOther commands:\n");
    for (const Tool *const *tool = tool_table; *tool; tool++)
        printf("  %-10s %s\n", (*tool)->name, (*tool)->summary);
    print_examples("gpuimg reflect -h in.pgm out.pgm\n"
                   "gpuimg mandel --view 2 > m.ppm\n"
                   "gpuimg init 640x480 --value 128 then enlarge 3 then sum\n"
                   "gpuimg thumbnail 64x64 --out-dir thumbs in.pgm in.ppm");
    printf("\nMore: 'gpuimg OP --help', and 'gpuimg --help' followed by ops, options or formats.\n"
           "Exit status: " EXIT_STATUSES "\n");
}

static void print_formats(void) {
    printf("reads: ");
    for (const ReadFormat *const *format = read_formats; *format; format++)
        printf(" %s", (*format)->name);
    printf("\nwrites:");
    for (const WriteFormat *const *format = write_formats; *format; format++)
        printf(" %s", (*format)->name);
    printf("\n");
}

static void print_op_summaries(void) {
    for (const OpGroup *const *group = op_groups; *group; group++) {
        printf("%s%s:\n", group == op_groups ? "" : "\n", (*group)->title);
        for (const Op *const *op = (*group)->ops; *op; op++)
            printf("  %-12s %s\n", (*op)->name, (*op)->summary);
    }
}

static void print_option_groups(bool of_formats) {
    for (int i = 0; option_group_at(i).options; i++)
        if ((option_group_at(i).format != NULL) == of_formats) print_options(option_group_at(i));
}

Status print_topic_help(const char *topic, Error *error) {
    if (strcmp(topic, "ops") == 0) {
        print_op_summaries();
    } else if (strcmp(topic, "options") == 0) {
        printf("Options may stand anywhere, and '--' ends them. 'gpuimg --help formats' has those of each "
               "format.\n");
        print_option_groups(false);
    } else if (strcmp(topic, "formats") == 0) {
        print_formats();
        print_option_groups(true);
    } else {
        return unknown_op(topic, error);
    }
    return STATUS_OK;
}

void print_op_help(const Op *op) {
    printf("gpuimg %s: %s\n\nUsage: gpuimg %s", op->name, op->summary, op->name);
    for (const Option *option = op->options; option && option->help; option++)
        if (!option->name) printf(" %s", option->value);
    printf(" [OPTION...] %s\n", op->kind == OP_SOURCE      ? "[OUT]"
                                : op->kind == OP_COLLECTOR ? "[--to OUT] [IN...]"
                                : op->report               ? "[IN...]"
                                                           : "[IN [OUT]]");
    if (op->details) printf("\n%s\n", op->details);
    print_options((OptionGroup){"Arguments and options", .options = op->options});
    print_examples(op->examples);
    printf("\n'gpuimg --help options' lists the options that every op takes.\n");
}

void print_tool_help(const Tool *tool) {
    printf("gpuimg %s: %s\n\nUsage: gpuimg %s %s\n", tool->name, tool->summary, tool->name, tool->arguments);
    print_options((OptionGroup){"Arguments and options", .options = tool->options});
    print_examples(tool->examples);
}

void print_version(void) {
    const char *cuda = cuda_build_description();
    printf("gpuimg " VERSION "\nGPU:    %s\n", cuda ? cuda : "built without CUDA");
    print_formats();
}
