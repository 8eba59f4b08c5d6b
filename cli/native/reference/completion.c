/* Both shells get the same function, which lists the words that may follow, and a few lines that offer them. */
#include <string.h>

#include "cli/native/options.h"
#include "cli/native/reference/reference.h"
#include "cli/native/tools.h"
#include "formats/table.h"
#include "ops/table.h"

static void add_choices(Bytes *out, const Option *option) {
    for (const char *const *choice = option->choices; choice && *choice; choice++)
        bytes_printf(out, " %s", *choice);
    for (const WriteFormat *const *format = write_formats;
         *format && option->name && strcmp(option->name, "format") == 0; format++)
        bytes_printf(out, " %s", (*format)->name);
}

/* Cases for "COMMAND:PREVIOUS", where the word before the cursor calls for a value. */
static void add_value_cases(Bytes *out, const char *command, const Option *options) {
    for (const Option *option = options; option && option->help; option++) {
        if (!option->value || (!option->name && !option->choices)) continue;
        bytes_printf(out, "    %s:%s%s) echo", command, option->name ? "--" : "",
                     option->name ? option->name : command);
        add_choices(out, option);
        bytes_printf(out, " ;;\n");
    }
}

static void add_option_names(Bytes *out, const Option *options) {
    for (const Option *option = options; option && option->help; option++)
        if (option->name) bytes_printf(out, " --%s", option->name);
}

static void add_word_lists(Bytes *out) {
    bytes_printf(out, "# The words for: the current op, and the previous word or - for an option.\n"
                      "_gpuimg_words() {\n    local ops='");
    for (int i = 0; op_at(i); i++)
        bytes_printf(out, " %s", op_at(i)->name);
    bytes_printf(out, "' common='");
    for (int i = 0; option_group_at(i).options; i++)
        add_option_names(out, option_group_at(i).options);
    bytes_printf(out, "'\n    case \"$1:$2\" in\n");
    for (int i = 0; op_at(i); i++) {
        bytes_printf(out, "    %s:-) echo \"$common\"", op_at(i)->name);
        add_option_names(out, op_at(i)->options);
        bytes_printf(out, " ;;\n");
        add_value_cases(out, op_at(i)->name, op_at(i)->options);
    }
    for (const Tool *const *tool = tool_table; *tool; tool++) {
        bytes_printf(out, "    %s:-) echo", (*tool)->name);
        add_option_names(out, (*tool)->options);
        bytes_printf(out, " ;;\n");
        add_value_cases(out, (*tool)->name, (*tool)->options);
    }
    for (int i = 0; option_group_at(i).options; i++)
        add_value_cases(out, "*", option_group_at(i).options);
    bytes_printf(out,
                 "    :-) echo \"$common\" ;;\n    :then | :also) echo \"$ops\" ;;\n    :*) echo \"$ops\"");
    for (const Tool *const *tool = tool_table; *tool; tool++)
        bytes_printf(out, " %s", (*tool)->name);
    bytes_printf(out, " ;;\n    esac\n}\n\n"
                      "# Takes the words up to the cursor. With no answer, a file is due.\n"
                      "_gpuimg_offer() {\n"
                      "    local op='' previous=''\n"
                      "    while [ $# -gt 1 ]; do\n"
                      "        case $1 in then | also) op='' ;; -*) ;; *) op=${op:-$1} ;; esac\n"
                      "        previous=$1\n"
                      "        shift\n"
                      "    done\n"
                      "    case $1 in -*) previous=- ;; esac\n"
                      "    _gpuimg_words \"$op\" \"$previous\"\n"
                      "}\n\n");
}

void write_bash_completion(Bytes *out) {
    add_word_lists(out);
    bytes_printf(
        out,
        "_gpuimg() {\n"
        "    mapfile -t COMPREPLY < <(compgen -W \"$(_gpuimg_offer \"${COMP_WORDS[@]:1:COMP_CWORD}\")\" -- "
        "\"${COMP_WORDS[COMP_CWORD]}\")\n"
        "}\n"
        "complete -o default -F _gpuimg gpuimg\n");
}

void write_zsh_completion(Bytes *out) {
    bytes_printf(out, "#compdef gpuimg\n\n");
    add_word_lists(out);
    bytes_printf(out, "compadd -- $(_gpuimg_offer \"${(@)words[2,CURRENT]}\") || _files\n");
}
