#include "cli/run/files/target.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "cli/run/files/template.h"
#include "formats/core/result_metadata.h"
#include "formats/netpbm/netpbm.h"
#include "formats/table.h"

static Status unknown_format(const Target *target, const char *name, Error *error) {
    error_set(error, "cannot write the format '%s'; %s one of", name,
              target->format_name ? "choose" : "end the name in, or give --format,");
    for (const WriteFormat *const *format = write_formats; *format; format++)
        error_set(error, "%s %s", error->cause, (*format)->name);
    error_blame(error, target->format_name ? "--format" : target->name);
    return STATUS_USAGE;
}

static bool follows_input(const Target *target) {
    return target->naming == NAMED_IN_FOLDER || target->naming == NAMED_AS_INPUT ||
           (target->naming == NAMED_BY_TEMPLATE && template_ends_in_extension(target->name));
}

static Status choose_format(Target *target, Error *error) {
    if (!target->format_name && follows_input(target)) return STATUS_OK;
    const char *name = target->format_name ? target->format_name : extension_of(target->name);
    target->format_is_implied = !name;
    target->format = name ? write_format_named(name) : &pnm_writer;
    return target->format ? STATUS_OK : unknown_format(target, name, error);
}

static Status try_value(const GivenOption *given, const WriteFormat *format, Error *error) {
    void *params = calloc(1, format->params_size);
    if (!params) return FAIL_MEMORY(error);
    Status status = option_store(option_named(format->options, given->name), given->text, params, error);
    free(params);
    return status;
}

/* The message is that of the first format that has the option. */
static Status some_format_accepts(const GivenOption *given, Error *error) {
    Status status = STATUS_OK;
    Error later;
    for (const WriteFormat *const *format = write_formats; *format; format++) {
        if (!option_named((*format)->options, given->name)) continue;
        if (try_value(given, *format, status == STATUS_OK ? error : &later) == STATUS_OK) return STATUS_OK;
        status = STATUS_USAGE;
    }
    return status;
}

static Status refuse_option(const char *name, const WriteFormat *format, Error *error) {
    if (strcmp(name, "plain") == 0)
        return FAIL_USAGE(error, "--plain is for PBM, PGM and PPM; %s has no plain form", format->name);
    error_set(error, "%s cannot use --%s, which is for", format->name, name);
    for (const WriteFormat *const *other = write_formats; *other; other++)
        if (option_named((*other)->options, name)) error_set(error, "%s %s", error->cause, (*other)->name);
    return STATUS_USAGE;
}

/* Scripts give --quality whatever they write, and a batch of mixed formats uses each option where it can. */
static Status check_option(const GivenOption *given, const WriteFormat *format, Error *error) {
    if (format && option_named(format->options, given->name)) return try_value(given, format, error);
    if (!format || strcmp(given->name, "quality") == 0 ||
        (format->is_text && strcmp(given->name, "plain") == 0))
        return some_format_accepts(given, error);
    return refuse_option(given->name, format, error);
}

static Status check_options(const FormatOptions *options, const WriteFormat *format, Error *error) {
    for (const GivenOption *given = options->given; given < options->given + options->count; given++)
        if (!option_named(metadata_options, given->name)) TRY(check_option(given, format, error));
    return format_options_parse(options, metadata_options, &(MetadataChoice){0}, error);
}

Status check_batch_option(const GivenOption *given, const WriteFormat *format, Error *error) {
    bool suits_all = option_named(metadata_options, given->name) || strcmp(given->name, "plain") == 0;
    return suits_all ? STATUS_OK : check_option(given, format, error);
}

Status check_unused_options(const FormatOptions *options, Error *error) {
    return check_options(options, NULL, error);
}

static Status check_template(const char *template, Error *error) {
    TRY(template_check(template, error));
    if (template[strlen(template) - 1] != '/') return STATUS_OK;
    return FAIL_USAGE(error, "--to names files, not a folder; end it in {name}.{ext}, or use --out-dir");
}

Status target_resolve(Target *target, Error *error) {
    if (target->naming == NAMED_BY_TEMPLATE) TRY(check_template(target->name, error));
    TRY(choose_format(target, error));
    return check_options(&target->options, target->format, error);
}

Status keep_binary_from_terminal(const Target *target, const WriteFormat *format, Error *error) {
    if (target->naming > NAMED_BY_TEMPLATE || strcmp(target->name, "-") != 0 || format->is_text ||
        format_options_have(&target->options, "plain") || !isatty(STDOUT_FILENO))
        return STATUS_OK;
    return FAIL_USAGE(error, "will not write a binary image to a terminal; name an output file, redirect "
                             "with '>', or add --plain");
}
