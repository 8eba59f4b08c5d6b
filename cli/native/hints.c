#include "cli/native/hints.h"

#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "cli/native/suggest.h"
#include "cli/native/tools.h"
#include "ops/table.h"

/* What ImageMagick and libvips call our ops. */
static const struct {
    const char *theirs, *ours;
} foreign_names[] = {
    {"flip", "reflect --top-bottom"},
    {"flop", "reflect --left-right"},
    {"negate", "invert"},
    {"identify", "info"},
    {"header", "info"},
    {"vipsheader", "info"},
    {"mogrify", "OP --in-place"},
    {"copy", "convert"},
    {"scale", "resize --filter box"},
    {"sample", "resize --filter nearest"},
    {"shrink", "resize --filter box"},
    {"reduce", "resize"},
    {"zoom", "enlarge"},
    {"vipsthumbnail", "thumbnail"},
    {"thumbnail_image", "thumbnail"},
    {"rot", "rotate"},
    {"similarity", "rotate"},
    {"auto-orient", "convert"},
    {"autorot", "convert"},
    {"extract_area", "crop"},
    {"smartcrop", "thumbnail --cover"},
    {"find_trim", "trim"},
    {"border", "pad"},
    {"embed", "extent"},
    {"gravity", "extent --gravity"},
    {"join", "append"},
    {"arrayjoin", "montage"},
    {"bandjoin", "merge"},
    {"combine", "merge"},
    {"extract_band", "extract"},
    {"separate", "extract"},
    {"composite2", "composite"},
    {"annotate", "text"},
    {"colorspace", "gray"},
    {"colourspace", "gray"},
    {"grayscale", "gray"},
    {"icc_transform", "profile"},
    {"level", "levels"},
    {"auto-level", "normalize"},
    {"modulate", "saturate"},
    {"hist_equal", "equalize"},
    {"hist_local", "clahe"},
    {"hist_find", "histogram"},
    {"gaussian-blur", "blur"},
    {"gaussblur", "blur"},
    {"unsharp", "sharpen"},
    {"conv", "convolve"},
    {"rank", "median"},
    {"labelregions", "label"},
    {"avg", "stats"},
};

static const char *our_name_for(const char *name) {
    for (size_t i = 0; i < COUNT_OF(foreign_names); i++)
        if (strcmp(foreign_names[i].theirs, name) == 0) return foreign_names[i].ours;
    return NULL;
}

Status refuse_foreign_op(const char *word, Error *error) {
    bool has_dash = word[0] == '-';
    const char *name = word + has_dash, *ours = has_dash && op_named(name) ? name : our_name_for(name);
    if (!ours) return STATUS_OK;
    return FAIL_USAGE(error, "unknown %s '%s'; here it is the op '%s'%s", has_dash ? "option" : "op", word,
                      ours, has_dash ? ", and 'gpuimg magick' takes ImageMagick's own words" : "");
}

Status unknown_op(const char *name, Error *error) {
    if (tool_named(name)) return FAIL_USAGE(error, "'%s' must be the first word", name);
    TRY(refuse_foreign_op(name, error));
    if (access(name, F_OK) == 0)
        return FAIL_USAGE(error,
                          "unknown op %s; the ops come before the files, as in 'gpuimg resize 50%% IN OUT', "
                          "and 'gpuimg magick' takes ImageMagick's order",
                          show_name(name).text);
    Suggestion suggestion = {.typed = name};
    for (int i = 0; op_at(i); i++)
        suggestion_consider(&suggestion, op_at(i)->name);
    for (const Tool *const *tool = tool_table; *tool; tool++)
        suggestion_consider(&suggestion, (*tool)->name);
    if (suggestion.best) return FAIL_USAGE(error, "unknown op '%s'; did you mean '%s'?", name, suggestion.best);
    return FAIL_USAGE(error, "unknown op '%s'; 'gpuimg --help' lists the ops", name);
}

Status refuse_collector_out(const Command *command, Error *error) {
    const TypedChain *chain = command->chains;
    const Op *collector = op_of_kind(chain, OP_COLLECTOR);
    if (!collector || names_result(chain) || chain_end(chain)->report || command->path_count < 2)
        return STATUS_OK;
    const char *last = command->paths[command->path_count - 1];
    /* A shard may leave the path out. */
    if (command->options.run.shard.count || strcmp(last, "-") == 0 || access(last, F_OK) == 0 ||
        errno != ENOENT)
        return STATUS_OK;
    error_set(error, "No such file or directory; %s takes every path as an input, so name the result with --to",
              collector->name);
    error_blame(error, last);
    return STATUS_FAILED;
}

Status refuse_misplaced_word(const Command *command, Status parsed, Error *error) {
    const char *word = command->path_count > 0 ? command->paths[0] : NULL;
    const TypedChain *chain = &command->chains[command->chain_count - 1];
    if (!word || chain->step_count == 0) return parsed;
    bool is_output = parsed == STATUS_OK && first_op(command)->kind == OP_SOURCE;
    bool is_also = strcmp(word, "also") == 0, is_op = op_named(word) && !chain_end(chain)->report;
    if (is_output || (!is_also && !is_op) || access(word, F_OK) == 0) return parsed;
    error_set(error, "No such file or directory; %s",
              is_also ? "to start another chain, end the one before it with --to NAME"
                      : "to run it as an op, put 'then' before it");
    error_blame(error, word);
    return parsed == STATUS_OK ? STATUS_FAILED : parsed;
}
