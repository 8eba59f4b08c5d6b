#include "cli/magick/commands/each_file.h"

#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "cli/magick/images/encoding.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/read.h"
#include "cli/magick/images/write.h"
#include "cli/magick/words/channels.h"
#include "formats/table.h"

/* Files that need the same work, which one recipe does for all of them in parallel. */
typedef struct {
    Encoding encoding;
    const char *template; /* of the results' names; NULL to replace the inputs */
    Bytes images;
} Batch;

typedef struct {
    Session *session;
    const Script *script;
    const Action *input;         /* the script's action that named the current file */
    const Action *operators_end; /* from here to `input` there are only other files */
    const Action *palette; /* a -colors after which no colour changes, which an encoder can do in a batch */
    Bytes batches;
    void *stems; /* a search tree of the results that the batches may write, without their extensions */
    Status worst;
} FileLoop;

static void note_outcome(FileLoop *loop, Status status, const Error *error) {
    if (status == STATUS_OK) return;
    loop->session->runner->observer->failure(error);
    loop->worst = status > loop->worst ? status : loop->worst;
}

static void append_literal(Bytes *template, const char *text) {
    for (; *text; text++)
        bytes_printf(template, *text == '{' || *text == '}' ? "%c%c" : "%c", *text, *text);
}

/* The result's path or, `as_template`, a template for --to that gives it for every file with this extension. */
static const char *result_name(Session *session, const Source *source, const Style *style, bool as_template) {
    const char *name = source->name, *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
    const char *old = extension_of(base), *extension = style->extension ? style->extension : old ? old : "";
    Bytes path = {0};
    if (as_template) {
        style->folder ? append_literal(&path, style->folder) : bytes_printf(&path, "{dir}");
        bytes_printf(&path, "/{name}%s", extension[0] ? "." : "");
        append_literal(&path, extension);
    } else {
        style->folder ? bytes_printf(&path, "%s/", style->folder)
                      : bytes_printf(&path, "%.*s", (int)(base - name), name);
        bytes_printf(&path, "%.*s%s%s", old ? (int)(old - 1 - base) : (int)strlen(base), base,
                     extension[0] ? "." : "", extension);
    }
    const char *text = path.out_of_memory ? NULL : session_text(session, (char *)path.data, path.size);
    bytes_free(&path);
    return text;
}

static Status join_batch(FileLoop *loop, Batch wanted, const ListedImage *image, Error *error) {
    Batch *batch = (Batch *)loop->batches.data;
    size_t left = loop->batches.size / sizeof *batch;
    for (; left > 0; batch++, left--)
        if (same_encoding(&batch->encoding, &wanted.encoding) &&
            need_same_work((ListedImage *)batch->images.data, image) &&
            strcmp(batch->template ? batch->template : "", wanted.template ? wanted.template : "") == 0)
            break;
    if (left > 0) {
        bytes_append(&batch->images, image, sizeof *image);
        return bytes_status(&batch->images, error);
    }
    bytes_append(&wanted.images, image, sizeof *image);
    TRY(bytes_status(&wanted.images, error));
    bytes_append(&loop->batches, &wanted, sizeof wanted);
    if (loop->batches.out_of_memory) bytes_free(&wanted.images);
    return bytes_status(&loop->batches, error);
}

static Status write_result(FileLoop *loop, Error *error) {
    Session *session = loop->session;
    const Style *style = &loop->input->style;
    ImageList list = current_list(session);
    if (list.count == 0) return FAIL(error, "there is no image left to write");
    const Source *source = list.at->source;
    if (!source->path) return FAIL(error, "mogrify needs files, and %s is none", source->typed);
    const char *path = result_name(session, source, style, false);
    if (!path) return FAIL_MEMORY(error);
    struct stat file;
    bool replaces =
        stat(path, &file) == 0 && file.st_ino == source->file.st_ino && file.st_dev == source->file.st_dev;
    if (replaces && source->hides_images)
        return FAIL(error, "it has more images than gpuimg reads, so replacing it would lose some; give -path");
    Action output = {.style = *style, .file = {NAME_OF_FILE, path, .is_literal = true}};
    const char *extension = style->extension ? style->extension : extension_of(path);
    if (style->extension || (extension && write_format_named(extension) && strcmp(extension, "txt") != 0))
        TRY(choose_output_format(&output.file, extension, strlen(extension), error));
    bool stays_lazy = list.count == 1 && is_in_file(list.at) && source->page == 0 &&
                      source->path == source->name && session->operands.size == 0;
    Encoding encoding;
    TRY(choose_encoding(list, &output.file, style, &encoding, error));
    if (loop->palette && !(stays_lazy && take_over_palette(&encoding, loop->palette))) {
        TRY(perform(session, loop->palette, error));
        stays_lazy = false;
    }
    if (!stays_lazy || has_size_limit(&encoding)) return write_list(session, &output, error);
    Batch wanted = {encoding, replaces ? NULL : result_name(session, source, style, true)};
    if (!replaces && !wanted.template) return FAIL_MEMORY(error);
    return join_batch(loop, wanted, list.at, error);
}

static void run_batches(FileLoop *loop, Error *error) {
    for (size_t i = 0; i < loop->batches.size / sizeof(Batch); i++) {
        Batch *batch = (Batch *)loop->batches.data + i;
        ImageList images = {(ListedImage *)batch->images.data,
                            (int64_t)(batch->images.size / sizeof(ListedImage))};
        Naming naming = batch->template ? NAMED_BY_TEMPLATE : NAMED_AS_INPUT;
        if (loop->worst != STATUS_NO_GPU)
            note_outcome(loop,
                         encode_images(loop->session, images, &batch->encoding, naming,
                                       batch->template ? batch->template : "", error),
                         error);
        bytes_free(&batch->images);
    }
    bytes_free(&loop->batches);
    tdestroy(loop->stems, free);
    loop->stems = NULL;
}

static int compare_stems(const void *a, const void *b) {
    return strcmp(a, b);
}

/* Files that may have one result keep their order, so the batches are run before the later one is read. */
static Status wait_for_namesakes(FileLoop *loop, const FileName *file, Error *error) {
    const char *path = session_text(loop->session, file->path, file->length);
    if (!path) return FAIL_MEMORY(error);
    const char *slash = strrchr(path, '/');
    char *stem = loop->input->style.folder ? strdup(slash ? slash + 1 : path) : realpath(path, NULL);
    if (!stem) return STATUS_OK; /* reading the file will name the cause */
    const char *extension = extension_of(stem);
    if (extension) stem[extension - 1 - stem] = '\0';
    if (tfind(stem, &loop->stems, compare_stems)) run_batches(loop, error);
    if (tsearch(stem, &loop->stems, compare_stems)) return STATUS_OK;
    free(stem);
    return FAIL_MEMORY(error);
}

static Status process_file(FileLoop *loop, const Action *file, Error *error) {
    bool is_mogrify = loop->script->command == COMMAND_MOGRIFY;
    if (is_mogrify && file->file.kind == NAME_OF_FILE) TRY(wait_for_namesakes(loop, &file->file, error));
    TRY(read_images(loop->session, file, error));
    for (const Action *action = loop->script->actions; action < loop->operators_end; action++)
        if (action->role != ROLE_INPUT && action != loop->palette) TRY(perform(loop->session, action, error));
    if (is_mogrify) return write_result(loop, error);
    return write_list(loop->session, &(Action){.style = file->style, .file = {NAME_OF_INFO, "-"}}, error);
}

static Status visit_file(void *context, const Action *file, Error *error) {
    FileLoop *loop = context;
    Status status = process_file(loop, file, error);
    if (status != STATUS_OK && !error->file[0]) error_blame(error, file->name);
    note_outcome(loop, status, error);
    loop->session->count = 0;
    session_drop_pixels(loop->session);
    *error = (Error){0};
    return status == STATUS_NO_GPU ? status : STATUS_OK;
}

static void note_operator(FileLoop *loop, const Action *action) {
    loop->operators_end = action + 1;
    if (loop->script->command == COMMAND_MOGRIFY && (action->perform || action->effect != SETS_METADATA))
        loop->palette = only_chooses_palette(action) ? action : NULL;
}

static Status run_loop(Session *session, const Script *script, Error *error) {
    FileLoop loop = {session, script, .operators_end = script->actions};
    for (loop.input = script->actions;
         loop.input < script->actions + script->count && loop.worst != STATUS_NO_GPU; loop.input++)
        if (loop.input->role == ROLE_INPUT)
            note_outcome(&loop, for_each_file(session, loop.input, visit_file, &loop, error), error);
        else
            note_operator(&loop, loop.input);
    run_batches(&loop, error);
    *error = (Error){0};
    return loop.worst;
}

Status run_mogrify(Session *session, const Script *script, Error *error) {
    for (const Action *action = script->actions; action < script->actions + script->count; action++) {
        struct stat facts;
        const char *folder = action->style.folder;
        if (folder && (stat(folder, &facts) != 0 || !S_ISDIR(facts.st_mode)))
            return FAIL(error, "-path %s is not a folder; create it first", show_name(folder).text);
    }
    return run_loop(session, script, error);
}

Status run_identify(Session *session, const Script *script, Error *error) {
    return run_loop(session, script, error);
}
