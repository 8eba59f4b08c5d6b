#include "cli/batch/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/table.h"

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void output_path(const InputList *list, int64_t index, const Settings *settings, char path[PATH_MAX + 1]) {
    const char *name = input_name(list, index), *old = extension_of(name), *folder = settings->out_dir;
    const char *new = settings->format                                      ? settings->format
                      : is_image_extension(old) && !write_format_named(old) ? "png"
                                                                            : NULL;
    int kept = (int)strlen(name) - (new &&old ? (int)strlen(old) + 1 : 0);
    snprintf(path, PATH_MAX + 1, "%s%s%.*s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", kept,
             name, new ? "." : "", new ? new : "");
}

static int compare_outputs(const void *a, const void *b, void *text) {
    const InputEntry *first = a, *second = b;
    int order = strcmp((char *)text + first->name, (char *)text + second->name);
    return order ? order : (first->path > second->path) - (first->path < second->path);
}

/* In `outputs`, an entry's path is the input's index and its name is the output's path. */
static Status find_clash(const InputList *list, const Settings *settings, InputList *outputs, Error *error) {
    for (int64_t i = 0; i < list->count; i++) {
        char path[PATH_MAX + 1];
        output_path(list, i, settings, path);
        if (is_same_file(path, input_path(list, i)))
            return FAIL_USAGE(error, "%s would be replaced by its own result; choose another --out-dir",
                              input_path(list, i));
        bytes_append(&outputs->entries, &(InputEntry){(size_t)i, outputs->text.size}, sizeof(InputEntry));
        bytes_append(&outputs->text, path, strlen(path) + 1);
    }
    TRY(bytes_status(&outputs->entries, error));
    TRY(bytes_status(&outputs->text, error));
    InputEntry *entries = (InputEntry *)outputs->entries.data;
    if (!entries) return STATUS_OK;
    qsort_r(entries, (size_t)list->count, sizeof *entries, compare_outputs, outputs->text.data);
    for (int64_t i = 1; i < list->count; i++)
        if (strcmp(input_name(outputs, i - 1), input_name(outputs, i)) == 0)
            return FAIL_USAGE(error, "%s and %s would both be written to %s",
                              input_path(list, (int64_t)entries[i - 1].path),
                              input_path(list, (int64_t)entries[i].path), input_name(outputs, i));
    return STATUS_OK;
}

Status check_outputs(const InputList *list, const Settings *settings, Error *error) {
    InputList outputs = {0};
    Status status = find_clash(list, settings, &outputs, error);
    input_list_free(&outputs);
    return status;
}

Status make_parent_folders(const char *path, Error *error) {
    char folder[PATH_MAX + 1];
    struct stat facts;
    const char *slash = strrchr(path, '/');
    if (!slash || slash == path) return STATUS_OK;
    snprintf(folder, sizeof folder, "%.*s", (int)(slash - path), path);
    if (stat(folder, &facts) == 0)
        return S_ISDIR(facts.st_mode) ? STATUS_OK : FAIL(error, "%s is not a folder", folder);
    TRY(make_parent_folders(folder, error));
    if (mkdir(folder, 0777) == 0 || errno == EEXIST) return STATUS_OK;
    return FAIL(error, "cannot create the folder %s: %s", folder, strerror(errno));
}
