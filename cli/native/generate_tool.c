/* gpuimg generate */
#include "cli/native/help.h"
#include "cli/native/reference/reference.h"
#include "cli/show/report.h"

static const char *const kinds[] = {"man", "bash", "zsh", NULL};
static void (*const writers[])(Bytes *) = {write_man_page, write_bash_completion, write_zsh_completion};

typedef struct {
    int kind;
    bool help;
} GenerateOptions;

static const Option options[] = {
    {.value = "man|bash|zsh",
     .parse = parse_choice,
     .offset = offsetof(GenerateOptions, kind),
     .choices = kinds,
     .help = "what to print"},
    {"help", .offset = offsetof(GenerateOptions, help), .help = "print this help"},
    {0},
};

static Status run(Words words, Error *error) {
    GenerateOptions asked = {.kind = -1};
    TRY(take_tool_words(words, (OptionScope){options, &asked}, error));
    if (asked.help) {
        print_tool_help(&generate_tool);
        return STATUS_OK;
    }
    if (asked.kind < 0) return FAIL_USAGE(error, "say what to generate: man, bash or zsh");
    Bytes text = {0};
    writers[asked.kind](&text);
    return print_and_free(&text, error);
}

const Tool generate_tool = {
    .name = "generate",
    .summary = "Print the man page, or the completions for a shell",
    .arguments = "man|bash|zsh",
    .examples = "gpuimg generate man > gpuimg.1",
    .options = options,
    .run = run,
};
