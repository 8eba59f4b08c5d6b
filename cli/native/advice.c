#include "cli/native/advice.h"

#include <ctype.h>
#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/run/files/template.h"
#include "cli/show/messages.h"

static bool is_word(const char *text, const char *word) {
    return text && strcasecmp(text, word) == 0;
}

static bool asks_for_jpeg_in_tiff(const FormatOptions *options) {
    for (const GivenOption *given = options->given; given < options->given + options->count; given++)
        if (is_word(given->name, "compression")) return is_word(given->text, "jpeg");
    return false;
}

static void advise_on_chain(const TypedChain *chain) {
    for (const Step *step = chain->steps; step < chain->steps + chain->step_count; step++) {
        const char *advice = step->op->advise ? step->op->advise(step->params) : NULL;
        if (advice) print_warning(step->op->name, advice);
    }
    const char *format = chain->options.format;
    if (chain_end(chain)->report && (is_word(format, "json") || is_word(format, "csv")))
        print_warning(chain_end(chain)->name, "--format does not change a report; give --json or --csv");
    const FormatOptions *given = &chain->options.for_format;
    if (asks_for_jpeg_in_tiff(given) && format_options_have(given, "quality") &&
        !format_options_have(given, "jpeg-quality"))
        print_warning(NULL, "--quality does not apply to TIFF; give --jpeg-quality");
}

static void advise_on_out(const char *path) {
    const char *after_number = after_number_mark(path);
    if (after_number && isalpha((unsigned char)*after_number))
        print_warning(path, "the %d in this name is replaced by the image's number; to keep the name as it is, "
                            "give it with --to");
    if (format_before_colon(path) && !format_of_stream(path))
        print_warning(path, "all of this is the file's name; to choose a format, give --format");
}

void advise(const Command *command) {
    for (int i = 0; i < command->chain_count; i++)
        advise_on_chain(&command->chains[i]);
    if (takes_out_path(command)) advise_on_out(out_path(command));
}

void print_error_with_advice(const Error *error) {
    Error advised = *error;
    if (strcmp(error->cause, strerror(EISDIR)) == 0)
        snprintf(advised.cause, sizeof advised.cause,
                 "%s; --recursive reads the images in a folder, and --out-dir writes into one",
                 strerror(EISDIR));
    print_error(&advised);
}
