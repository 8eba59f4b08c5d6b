#include "cli/native/rules.h"

static Status check_in_place(const Command *command, const TypedChain *chain, Error *error) {
    const Settings *settings = &command->options.run;
    if (command->chain_count > 1 || op_of_kind(chain, OP_COLLECTOR))
        return FAIL_USAGE(error, "--in-place is for one chain that makes a result from each input; use --to");
    if (chain->options.format)
        return FAIL_USAGE(error,
                          "--in-place keeps each file's format; to change it, use --to '{dir}/{name}.%s'",
                          chain->options.format);
    if (settings->skip_existing || settings->no_clobber)
        return FAIL_USAGE(error, "--in-place replaces every input, which --%s forbids",
                          settings->no_clobber ? "no-clobber" : "skip-existing");
    return STATUS_OK;
}

static Status check_chain(const Command *command, const TypedChain *chain, Error *error) {
    const ChainOptions *options = &chain->options;
    bool source = first_op(command)->kind == OP_SOURCE, report = chain_end(chain)->report != NULL;
    if ((options->to != NULL) + (options->out_dir != NULL) + options->in_place > 1)
        return FAIL_USAGE(error, "give only one of --to, --out-dir and --in-place");
    if (options->out_dir && !options->out_dir[0]) return FAIL_USAGE(error, "--out-dir needs a folder's name");
    if ((options->out_dir || options->in_place) && (source || report))
        return FAIL_USAGE(error, "--%s is for chains that both read and write images",
                          options->out_dir ? "out-dir" : "in-place");
    if (options->to && report)
        return FAIL_USAGE(error, "%s prints to standard output, so it takes no --to; redirect it with '>'",
                          chain_end(chain)->name);
    if (chain != command->chains && !names_result(chain) && !report)
        return FAIL_USAGE(error, "the chain after 'also' needs a --to NAME of its own");
    return options->in_place ? check_in_place(command, chain, error) : STATUS_OK;
}

static Status check_input_options(const Command *command, Error *error) {
    const Settings *settings = &command->options.run;
    bool source = first_op(command)->kind == OP_SOURCE;
    if (settings->null && !settings->files_from) return FAIL_USAGE(error, "-0 is for --files-from");
    if (settings->skip_existing && !names_result(command->chains))
        return FAIL_USAGE(error, "--skip-existing needs --out-dir DIR or --to NAME");
    if ((settings->files_from || settings->recursive || settings->shard.count) &&
        (source || takes_out_path(command)))
        return FAIL_USAGE(error,
                          "--files-from, --recursive and --shard need --out-dir DIR, --to NAME, --in-place "
                          "or a report, and a chain that reads images");
    if (source && command->options.page.last != ALL_PAGES.last)
        return FAIL_USAGE(error, "--page is for inputs, and %s reads none", first_op(command)->name);
    return STATUS_OK;
}

static Status check_paths(const Command *command, Error *error) {
    const Op *first = first_op(command);
    if (first->kind == OP_SOURCE && !takes_out_path(command) && command->path_count > 0)
        return FAIL_USAGE(error, "'%s': a chain from a source to %s takes no path", command->paths[0],
                          names_result(command->chains) ? "--to" : "a report");
    if (first->kind == OP_SOURCE && command->path_count > 1)
        return FAIL_USAGE(error, "%s reads no image, so it takes one path, the output", first->name);
    if (takes_out_path(command) && command->path_count > 2)
        return FAIL_USAGE(error,
                          "'%s' is a third path, after '%s' and '%s'; for many inputs, use --out-dir DIR",
                          show_name(command->paths[2]).text, show_name(command->paths[0]).text,
                          show_name(command->paths[1]).text);
    return STATUS_OK;
}

Status check_command(const Command *command, Error *error) {
    for (int i = 0; i < command->chain_count; i++)
        TRY(check_chain(command, &command->chains[i], error));
    TRY(check_input_options(command, error));
    TRY(check_paths(command, error));
    const Settings *settings = &command->options.run;
    if (settings->json && settings->csv) return FAIL_USAGE(error, "give only one of --json and --csv");
    if (!last_op(command)->report && (settings->json || settings->csv))
        return FAIL_USAGE(error, "--%s is for reports, such as info and sum%s", settings->json ? "json" : "csv",
                          settings->json ? "" : "; --format csv writes an array as CSV");
    return STATUS_OK;
}
