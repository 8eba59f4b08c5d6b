#include <string.h>

#include "cli/native/help.h"
#include "cli/native/options.h"
#include "cli/native/reference/reference.h"
#include "ops/table.h"

static void add_escaped(Bytes *out, const char *text, const char *between_lines) {
    for (; *text; text++) {
        const char *escape = *text == '\n'   ? between_lines
                             : *text == '-'  ? "\\-"
                             : *text == '\\' ? "\\e"
                             : *text == '\'' ? "\\(aq"
                             : *text == '^'  ? "\\(ha"
                                             : NULL;
        bytes_append(out, escape ? escape : text, escape ? strlen(escape) : 1);
    }
}

/* Each line starts with \& so that none is taken for a request. */
static void add_block(Bytes *out, const char *before, const char *text, const char *between_lines,
                      const char *after) {
    bytes_printf(out, "%s\\&", before);
    add_escaped(out, text, between_lines);
    bytes_printf(out, "\n%s", after);
}

static void add_options(Bytes *out, const Option *options) {
    for (const Option *option = options; option && option->help; option++) {
        bytes_printf(out, ".TP\n\\fB");
        if (option->letter) bytes_printf(out, "\\-%c, ", option->letter);
        if (option->name) bytes_printf(out, "\\-\\-");
        if (option->name) add_escaped(out, option->name, "");
        bytes_printf(out, "\\fR%s\\fI%s\\fR\n", option->name && option->value ? " " : "",
                     option->value ? option->value : "");
        add_block(out, "", option->help, "\n.br\n\\&", "");
    }
}

static void add_entry(Bytes *out, const char *name, const char *summary, const char *details,
                      const Option *options, const char *examples) {
    bytes_printf(out, ".SS %s\n", name);
    add_block(out, "", summary, " ", "");
    if (details) add_block(out, ".PP\n", details, " ", "");
    add_options(out, options);
    add_block(out, ".PP\n.EX\n", examples, "\n\\&", ".EE\n");
}

void write_man_page(Bytes *out) {
    bytes_printf(out, ".TH GPUIMG 1 \"\" \"gpuimg " VERSION
                      "\" \"User Commands\"\n.nh\n.ad l\n.SH NAME\ngpuimg \\- " PURPOSE "\n");
    add_block(out, ".SH SYNOPSIS\n", SYNOPSIS("\n"), "\n.br\n", "");
    add_block(out, ".SH DESCRIPTION\n",
              "A missing IN or OUT, or '-', is standard input or output. Input is recognised by its content; "
              "the output's "
              "format follows --format, else OUT's extension, else it is Netpbm. Ops joined by 'then' run as "
              "one chain, and after a chain with --to, 'also' starts another from the same input. "
              "CUDA is used where a GPU is usable, and the CPU otherwise.",
              " ", ".SH OPS\n");
    for (int i = 0; op_at(i); i++)
        add_entry(out, op_at(i)->name, op_at(i)->summary, op_at(i)->details, op_at(i)->options,
                  op_at(i)->examples);
    bytes_printf(out, ".SH OPTIONS\n");
    for (int i = 0; option_group_at(i).options; i++) {
        OptionGroup group = option_group_at(i);
        bytes_printf(out, ".SS %s %s\n", group.title, group.format ? group.format : "");
        add_options(out, group.options);
    }
    bytes_printf(out, ".SH OTHER COMMANDS\n");
    for (const Tool *const *tool = tool_table; *tool; tool++)
        add_entry(out, (*tool)->name, (*tool)->summary, NULL, (*tool)->options, (*tool)->examples);
    bytes_printf(out, ".SH ENVIRONMENT\n");
    for (const Option *variable = settings_variables; variable->help; variable++) {
        bytes_printf(out, ".TP\n.B %s\n", variable->name);
        add_block(out, "", variable->help, " ", "");
    }
    bytes_printf(out, ".TP\n.B CUDA_VISIBLE_DEVICES\npicks the card\n.SH EXIT STATUS\n" EXIT_STATUSES "\n");
}
