#include "cli/run/gather.h"

#include <search.h>

#include "cli/run/files/template.h"
#include "formats/table.h"

typedef struct {
    Run *run;
    InputList *inputs;
    Bytes path;
    void *earlier_results; /* a tsearch() tree of the paths of those inputs that an earlier run has made */
} Gathering;

typedef Status (*ResultVisitor)(Gathering *gathering, InputFile input, int node, Error *error);

static bool is_named_after_input(const Target *target) {
    if (target->naming == NAMED_BY_TEMPLATE) return template_fields(target->name) & FIELDS_OF_INPUT;
    return target->naming != NAMED_BY_PATH;
}

/* Learns from the targets what an input may be, and which folders hold results. */
static Status study_targets(const Recipe *recipe, InputList *inputs, Bytes *folder, Error *error) {
    for (int node = 0; node < recipe->count; node++) {
        const Target *target = &recipe->nodes[node].target;
        if (recipe->nodes[node].kind != NODE_WRITE) continue;
        const Node *root = &recipe->nodes[recipe_root_of(recipe, node)];
        if (root->kind == NODE_OP && is_named_after_input(target))
            return FAIL_USAGE(error,
                              "the result of %s comes from no one file, so it cannot be named after one; "
                              "give --to a name of its own",
                              root->step.op->name);
        inputs->needs_names |= is_named_after_input(target);
        inputs->refuses_folder |= target->naming != NAMED_BY_PATH;
        result_folder(target, folder);
        TRY(bytes_status(folder, error));
        if (folder->data[0]) bytes_append(&inputs->result_folders, folder->data, folder->size);
    }
    return bytes_status(&inputs->result_folders, error);
}

static Status list(const Settings *settings, const char *const *paths, int path_count, InputList *inputs,
                   Error *error) {
    if (path_count == 0 && !settings->files_from) return input_list_add(inputs, "-", settings, error);
    for (int i = 0; i < path_count; i++)
        TRY(input_list_add(inputs, paths[i], settings, error));
    return settings->files_from ? input_list_add_listed(inputs, settings, error) : STATUS_OK;
}

/* Goes by the inputs' names, as no file is open yet. One that tells nothing may be in any format. */
static Status some_result_takes(const GivenOption *given, const Target *target, const InputList *inputs,
                                Error *error) {
    Status status = STATUS_OK;
    for (int64_t i = 0; i < inputs->count; i++) {
        const char *extension = extension_of(input_at(inputs, i).name);
        if (!is_image_extension(extension)) return STATUS_OK;
        bool is_replaced = target->naming == NAMED_AS_INPUT;
        status = check_batch_option(
            given, is_replaced ? write_format_named(extension) : batch_format_for(extension), error);
        if (status == STATUS_OK) break;
    }
    return status;
}

/* A batch of mixed formats uses each option where it can. One that it can use nowhere is a mistake, such as
 * --lossless for a folder of JPEG files. */
static Status check_options_have_use(const Recipe *recipe, const InputList *inputs, Error *error) {
    for (const Node *node = recipe->nodes; node < recipe->nodes + recipe->count; node++) {
        if (node->kind != NODE_WRITE || node->target.format) continue;
        for (int i = 0; i < node->target.options.count; i++)
            TRY(some_result_takes(&node->target.options.given[i], &node->target, inputs, error));
    }
    return STATUS_OK;
}

static Status protect_what_is_read(Run *run, const InputList *inputs, Error *error) {
    bool replaces_inputs = false;
    for (const Node *node = run->recipe->nodes; node < run->recipe->nodes + run->recipe->count; node++) {
        if (node->kind == NODE_READ && node->reading.path)
            TRY(claims_protect(&run->claims, node->reading.path, error));
        replaces_inputs |= node->kind == NODE_WRITE && node->target.naming == NAMED_AS_INPUT;
    }
    for (int64_t i = 0; i < inputs->count && !replaces_inputs; i++)
        TRY(claims_protect(&run->claims, input_at(inputs, i).path, error));
    return STATUS_OK;
}

/* Calls `visit` for each result whose name is known, with that name in `gathering->path`. */
static Status visit_results(Gathering *gathering, ResultVisitor visit, Error *error) {
    const Recipe *recipe = gathering->run->recipe;
    for (int node = 0; node < recipe->count; node++) {
        const Target *target = &recipe->nodes[node].target;
        if (recipe->nodes[node].kind != NODE_WRITE || target->naming == NAMED_BY_PATH ||
            name_needs_image(target))
            continue;
        bool is_for_each = recipe_root_of(recipe, node) == recipe_input(recipe);
        for (int64_t i = 0; i < (is_for_each ? gathering->inputs->count : 1); i++) {
            InputFile input = is_for_each ? input_at(gathering->inputs, i) : (InputFile){0};
            if (input.failure) continue;
            TRY(result_path(target, input, 0, &(Shape){0}, &gathering->path, error));
            TRY(visit(gathering, input, node, error));
        }
    }
    return STATUS_OK;
}

static int compare_addresses(const void *a, const void *b) {
    return ((uintptr_t)a > (uintptr_t)b) - ((uintptr_t)a < (uintptr_t)b);
}

static Status note_earlier_result(Gathering *gathering, InputFile input, int node, Error *error) {
    const char *found =
        claims_find_read_file(&gathering->run->claims, (char *)gathering->path.data, input.path);
    return !found || tsearch(found, &gathering->earlier_results, compare_addresses) ? STATUS_OK
                                                                                    : FAIL_MEMORY(error);
}

static bool is_no_earlier_result(InputFile input, const void *context) {
    return !tfind(input.path, &((const Gathering *)context)->earlier_results, compare_addresses);
}

static Status claim_result(Gathering *gathering, InputFile input, int node, Error *error) {
    Run *run = gathering->run;
    const char *path = (const char *)gathering->path.data;
    const char *earlier =
        run->settings->skip_existing ? claims_find_read_file(&run->claims, path, input.path) : NULL;
    Status status = claims_take(&run->claims, path, (Claimant){input.path, node}, earlier, error);
    bool shares_name = input.path && input.path != input_at(gathering->inputs, 0).path &&
                       !is_named_after_input(&run->recipe->nodes[node].target);
    if (status == STATUS_USAGE && shares_name)
        error_set(error, "%s; tell them apart with {name}, or pipe the images in as one stream to join them",
                  error->cause);
    return status;
}

static Status claim_results(Gathering *gathering, Error *error) {
    TRY(protect_what_is_read(gathering->run, gathering->inputs, error));
    /* A run that resumes beside its inputs finds its own results among them. */
    if (gathering->run->settings->skip_existing) {
        TRY(visit_results(gathering, note_earlier_result, error));
        input_list_filter(gathering->inputs, is_no_earlier_result, gathering);
    }
    return visit_results(gathering, claim_result, error);
}

static Status gather(Gathering *gathering, const char *const *paths, int path_count, Error *error) {
    const Run *run = gathering->run;
    TRY(study_targets(run->recipe, gathering->inputs, &gathering->path, error));
    if (recipe_input(run->recipe) != NO_NODE)
        TRY(list(run->settings, paths, path_count, gathering->inputs, error));
    TRY(check_options_have_use(run->recipe, gathering->inputs, error));
    if (recipe_is_batch(run->recipe)) TRY(claim_results(gathering, error));
    /* This comes last, so that a clash between two shards is found by both. */
    input_list_keep_shard(gathering->inputs, run->settings->shard);
    return STATUS_OK;
}

static void leave_alone(void *path) {}

Status gather_inputs(Run *run, const char *const *paths, int path_count, InputList *inputs, Error *error) {
    Gathering gathering = {run, inputs};
    Status status = gather(&gathering, paths, path_count, error);
    bytes_free(&gathering.path);
    tdestroy(gathering.earlier_results, leave_alone);
    return status;
}
