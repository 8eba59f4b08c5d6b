#include "cli/run/batch/outputs.h"

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/table.h"
#include "ops/core/hash.h"

bool is_same_file(const char *a, const char *b) {
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

void output_path(const InputList *list, int64_t index, const Settings *settings, char path[PATH_MAX + 1]) {
    const char *name = input_name(list, index), *old = extension_of(name), *folder = settings->out_dir;
    const char *extension = settings->format                                      ? settings->format
                            : is_image_extension(old) && !write_format_named(old) ? "png"
                                                                                  : NULL;
    int kept = (int)strlen(name) - (extension && old ? (int)strlen(old) + 1 : 0);
    snprintf(path, PATH_MAX + 1, "%s%s%.*s%s%s", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", kept,
             name, extension ? "." : "", extension ? extension : "");
}

/* Sorted by `key`, these find two things that are equal in little memory. */
typedef struct {
    uint64_t key;
    int64_t index;
} Entry;

static int compare_entries(const void *a, const void *b) {
    const Entry *first = a, *second = b;
    if (first->key != second->key) return first->key < second->key ? -1 : 1;
    return (first->index > second->index) - (first->index < second->index);
}

static Status find_equal_names(const InputList *list, const Settings *settings, Entry *entries, Error *error) {
    char path[PATH_MAX + 1], other[PATH_MAX + 1];
    for (int64_t i = 0; i < list->count; i++) {
        output_path(list, i, settings, path);
        entries[i] = (Entry){hash_text(path), i};
    }
    qsort(entries, (size_t)list->count, sizeof *entries, compare_entries);
    for (int64_t i = 1; i < list->count; i++) {
        for (int64_t k = i - 1; k >= 0 && entries[k].key == entries[i].key; k--) {
            output_path(list, entries[i].index, settings, path);
            output_path(list, entries[k].index, settings, other);
            if (strcmp(path, other) == 0)
                return FAIL_USAGE(error, "%s and %s would both be written to %s",
                                  input_path(list, entries[k].index), input_path(list, entries[i].index), path);
        }
    }
    return STATUS_OK;
}

static int64_t first_with_key(const Entry *entries, int64_t count, uint64_t key) {
    int64_t low = 0;
    while (low < count) {
        int64_t middle = (low + count) / 2;
        if (entries[middle].key < key)
            low = middle + 1;
        else
            count = middle;
    }
    return low;
}

static Status find_replaced_input(const InputList *list, const Settings *settings, Entry *entries,
                                  Error *error) {
    char path[PATH_MAX + 1];
    struct stat facts;
    int64_t existing = 0;
    for (int64_t i = 0; i < list->count; i++) {
        output_path(list, i, settings, path);
        if (stat(path, &facts) == 0 && S_ISREG(facts.st_mode)) entries[existing++] = (Entry){facts.st_ino, i};
    }
    qsort(entries, (size_t)existing, sizeof *entries, compare_entries);
    for (int64_t i = 0; i < list->count && existing > 0; i++) {
        const char *in = input_path(list, i);
        if (stat(in, &facts) != 0) continue;
        for (int64_t k = first_with_key(entries, existing, facts.st_ino);
             k < existing && entries[k].key == facts.st_ino; k++) {
            output_path(list, entries[k].index, settings, path);
            if (is_same_file(path, in))
                return FAIL_USAGE(
                    error, "the input %s would be replaced by the result of %s; choose another --out-dir", in,
                    input_path(list, entries[k].index));
        }
    }
    return STATUS_OK;
}

Status check_outputs(const InputList *list, const Settings *settings, Error *error) {
    Entry *entries = malloc((size_t)(list->count + 1) * sizeof *entries);
    if (!entries) return FAIL_MEMORY(error);
    Status status = find_equal_names(list, settings, entries, error);
    if (status == STATUS_OK) status = find_replaced_input(list, settings, entries, error);
    free(entries);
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
