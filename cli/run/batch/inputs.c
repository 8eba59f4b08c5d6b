#include "cli/run/batch/inputs.h"

#include <dirent.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "cli/run/batch/outputs.h"
#include "formats/io/input.h"
#include "formats/table.h"
#include "ops/core/hash.h"

static InputEntry *entries_of(const InputList *list) {
    return (InputEntry *)list->entries.data;
}

const char *input_path(const InputList *list, int64_t index) {
    return (const char *)list->text.data + entries_of(list)[index].path;
}

const char *input_name(const InputList *list, int64_t index) {
    return (const char *)list->text.data + entries_of(list)[index].name;
}

static Status add_file(InputList *list, const char *path, size_t name_at, Error *error) {
    InputEntry entry = {list->text.size, list->text.size + name_at};
    bytes_append(&list->text, path, strlen(path) + 1);
    bytes_append(&list->entries, &entry, sizeof entry);
    list->count++;
    TRY(bytes_status(&list->text, error));
    return bytes_status(&list->entries, error);
}

static Status add_folder(InputList *list, const Settings *settings, const char *folder, size_t name_at,
                         Error *error);

/* Links to folders are not followed, and the results of an earlier run are not taken for inputs. */
static Status add_found(InputList *list, const Settings *settings, const char *path, size_t name_at,
                        Error *error) {
    struct stat facts;
    if (lstat(path, &facts) == 0 && S_ISDIR(facts.st_mode))
        return settings->out_dir && is_same_file(path, settings->out_dir)
                   ? STATUS_OK
                   : add_folder(list, settings, path, name_at, error);
    if (!is_image_extension(extension_of(path))) return STATUS_OK;
    bool is_special = stat(path, &facts) == 0 && !S_ISREG(facts.st_mode);
    return is_special ? STATUS_OK : add_file(list, path, name_at, error);
}

static Status add_folder(InputList *list, const Settings *settings, const char *folder, size_t name_at,
                         Error *error) {
    DIR *listing = opendir(folder);
    /* As an input it fails for the same reason, and the run goes on. */
    if (!listing)
        return add_file(list, folder, (size_t)min64((int64_t)name_at, (int64_t)strlen(folder)), error);
    Status status = STATUS_OK;
    Bytes path = {0};
    for (const struct dirent *entry; status == STATUS_OK && (entry = readdir(listing));) {
        if (entry->d_name[0] == '.') continue;
        path.size = 0;
        bytes_printf(&path, "%s%s%s%c", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", entry->d_name,
                     '\0');
        status = bytes_status(&path, error);
        if (status == STATUS_OK) status = add_found(list, settings, (char *)path.data, name_at, error);
    }
    bytes_free(&path);
    closedir(listing);
    return status;
}

static int compare_paths(const void *a, const void *b, void *text) {
    return strcmp((char *)text + ((const InputEntry *)a)->path, (char *)text + ((const InputEntry *)b)->path);
}

static Status add_path(InputList *list, const Settings *settings, const char *path, Error *error) {
    struct stat facts;
    const char *slash = strrchr(path, '/');
    if (settings->out_dir && strcmp(path, "-") == 0)
        return FAIL_USAGE(error,
                          "--out-dir names each result after its file, so it cannot read standard input");
    bool is_folder = stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (is_folder && settings->out_dir && !settings->recursive)
        return FAIL_USAGE(error, "%s is a folder; add --recursive to take the images in it", path);
    if (!is_folder || !settings->recursive)
        return add_file(list, path, slash ? (size_t)(slash - path) + 1 : 0, error);
    int64_t first = list->count;
    TRY(add_folder(list, settings, path, strlen(path) + !(slash && !slash[1]), error));
    if (list->count > first)
        qsort_r(entries_of(list) + first, (size_t)(list->count - first), sizeof(InputEntry), compare_paths,
                list->text.data);
    return STATUS_OK;
}

static Status add_listed(InputList *list, const Settings *settings, Input *input, Error *error) {
    char path[PATH_MAX];
    size_t length = 0;
    for (int byte = 0, separator = settings->null ? '\0' : '\n'; byte != INPUT_END;) {
        byte = input_read_byte(input);
        if (byte != separator && byte != INPUT_END) {
            if (byte == '\0') return FAIL_USAGE(error, "the list of files has zero bytes in it; add -0");
            if (length == sizeof path - 1) return FAIL_USAGE(error, "a name in the list of files is too long");
            path[length++] = (char)byte;
            continue;
        }
        if (!settings->null && length > 0 && path[length - 1] == '\r') length--;
        path[length] = '\0';
        if (length > 0) TRY(add_path(list, settings, path, error));
        length = 0;
    }
    return input_status(input, error);
}

static Status add_files_from(InputList *list, const Settings *settings, Error *error) {
    Input input;
    Status status = input_open(&input, settings->files_from, error);
    if (status == STATUS_OK) status = add_listed(list, settings, &input, error);
    input_close(&input);
    if (status != STATUS_OK) error_blame(error, settings->files_from);
    return status;
}

/* By name alone, so a file's shard depends neither on the other files nor on where they are mounted. */
static void keep_shard(InputList *list, Shard shard) {
    int64_t kept = 0;
    for (int64_t i = 0; i < list->count; i++)
        if ((int64_t)(hash_text(input_name(list, i)) % (uint64_t)shard.count) == shard.number - 1)
            entries_of(list)[kept++] = entries_of(list)[i];
    list->count = kept;
}

Status list_inputs(const Command *command, InputList *list, Error *error) {
    const Settings *settings = &command->settings;
    if (command->path_count == 0 && !settings->files_from) return add_path(list, settings, "-", error);
    for (int i = 0; i < command->path_count; i++)
        TRY(add_path(list, settings, command->paths[i], error));
    if (settings->files_from) TRY(add_files_from(list, settings, error));
    if (settings->out_dir) TRY(check_outputs(list, settings, error));
    if (settings->shard.count > 0) keep_shard(list, settings->shard);
    return STATUS_OK;
}

void input_list_free(InputList *list) {
    bytes_free(&list->text);
    bytes_free(&list->entries);
}
