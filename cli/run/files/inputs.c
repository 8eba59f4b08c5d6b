#include "cli/run/files/inputs.h"

#include <ctype.h>
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "formats/io/input.h"
#include "formats/table.h"
#include "ops/core/hash.h"

/* An InputFile whose strings are places in the list's text, which moves as it grows. */
typedef struct {
    size_t path, name;
    bool is_from_folder;
    int failure;
} Entry;

InputFile input_at(const InputList *list, int64_t index) {
    Entry entry = ((const Entry *)list->entries.data)[index];
    const char *text = (const char *)list->text.data;
    return (InputFile){text + entry.path, text + entry.name, entry.is_from_folder, entry.failure};
}

static Status add_entry(InputList *list, const char *path, Entry entry, Error *error) {
    entry.path = list->text.size;
    entry.name = entry.path + (size_t)min64((int64_t)entry.name, (int64_t)strlen(path));
    bytes_append(&list->text, path, strlen(path) + 1);
    bytes_append(&list->entries, &entry, sizeof entry);
    TRY(bytes_status(&list->text, error));
    TRY(bytes_status(&list->entries, error));
    list->count++;
    return STATUS_OK;
}

static void pass_over(PassedOver *files, const char *extension) {
    char lower[sizeof files->kinds[0].extension] = "";
    for (size_t i = 0; extension && extension[i] && i < sizeof lower - 1; i++)
        lower[i] = (char)tolower((unsigned char)extension[i]);
    files->count++;
    files->may_hold_images |= !write_format_named(lower);
    for (int i = 0; i < MAX_EXTENSIONS_COUNTED; i++) {
        if (files->kinds[i].count > 0 && strcmp(files->kinds[i].extension, lower) != 0) continue;
        memcpy(files->kinds[i].extension, lower, sizeof lower);
        files->kinds[i].count++;
        return;
    }
}

static bool holds_results(const InputList *list, const char *folder) {
    struct stat found, named;
    const char *names = (const char *)list->result_folders.data;
    for (size_t at = 0; at < list->result_folders.size; at += strlen(names + at) + 1)
        if (stat(names + at, &named) == 0 && stat(folder, &found) == 0 && named.st_dev == found.st_dev &&
            named.st_ino == found.st_ino)
            return true;
    return false;
}

static Status add_folder(InputList *list, const char *folder, size_t name_at, Error *error);

/* Links to folders are not followed, and pipes and devices are left alone. */
static Status add_found(InputList *list, const char *path, unsigned char type, size_t name_at, Error *error) {
    Entry entry = {.name = name_at, .is_from_folder = true};
    struct stat facts;
    if (type == DT_UNKNOWN && lstat(path, &facts) != 0) {
        entry.failure = errno;
        return add_entry(list, path, entry, error);
    }
    if (type == DT_UNKNOWN) type = (unsigned char)IFTODT(facts.st_mode);
    if (type == DT_DIR) return holds_results(list, path) ? STATUS_OK : add_folder(list, path, name_at, error);
    if (type != DT_REG && stat(path, &facts) == 0 && !S_ISREG(facts.st_mode)) return STATUS_OK;
    if (is_image_extension(extension_of(path))) return add_entry(list, path, entry, error);
    pass_over(&list->passed_over, extension_of(path));
    return STATUS_OK;
}

static Status add_folder(InputList *list, const char *folder, size_t name_at, Error *error) {
    DIR *listing = opendir(folder);
    int failure = listing ? 0 : errno;
    Status status = STATUS_OK;
    Bytes path = {0};
    while (listing && status == STATUS_OK) {
        errno = 0;
        const struct dirent *found = readdir(listing);
        failure = errno;
        if (!found) break;
        if (found->d_name[0] == '.') continue;
        path.size = 0;
        bytes_printf(&path, "%s%s%s%c", folder, folder[strlen(folder) - 1] == '/' ? "" : "/", found->d_name,
                     '\0');
        status = bytes_status(&path, error);
        if (status == STATUS_OK) status = add_found(list, (char *)path.data, found->d_type, name_at, error);
    }
    bytes_free(&path);
    if (listing) closedir(listing);
    TRY(status);
    return failure ? add_entry(list, folder, (Entry){.name = name_at, .failure = failure}, error) : STATUS_OK;
}

static int compare_paths(const void *a, const void *b, void *text) {
    return strcmp((char *)text + ((const Entry *)a)->path, (char *)text + ((const Entry *)b)->path);
}

Status input_list_add(InputList *list, const char *path, const Settings *settings, Error *error) {
    if (list->needs_names && strcmp(path, "-") == 0)
        return FAIL_USAGE(error, "each result is named after its file, so the input cannot be standard input");
    struct stat facts;
    const char *slash = strrchr(path, '/');
    bool is_folder =
        (settings->recursive || list->refuses_folder) && stat(path, &facts) == 0 && S_ISDIR(facts.st_mode);
    if (!is_folder)
        return add_entry(list, path, (Entry){.name = slash ? (size_t)(slash - path) + 1 : 0}, error);
    if (!settings->recursive)
        return FAIL_USAGE(error, "%s is a folder; add --recursive to take the images in it",
                          show_name(path).text);
    int64_t first = list->count;
    TRY(add_folder(list, path, strlen(path) + !(slash && !slash[1]), error));
    if (list->count > first)
        qsort_r((Entry *)list->entries.data + first, (size_t)(list->count - first), sizeof(Entry),
                compare_paths, list->text.data);
    return STATUS_OK;
}

static Status add_lines(InputList *list, const Settings *settings, Input *input, Error *error) {
    static const char byte_order_mark[] = "\xef\xbb\xbf";
    char path[PATH_MAX];
    size_t length = 0;
    if (!settings->null && input_starts_with(input, byte_order_mark, 3)) input_skip(input, 3);
    for (int byte = 0; byte != INPUT_END;) {
        byte = input_read_byte(input);
        bool ends_name = settings->null ? byte == '\0' : byte == '\n' || byte == '\r';
        if (!ends_name && byte != INPUT_END) {
            if (byte == '\0')
                return FAIL_USAGE(error, "the list of files has zero bytes in it; add -0, or save it as UTF-8");
            if (length == sizeof path - 1) return FAIL_USAGE(error, "a name in the list of files is too long");
            path[length++] = (char)byte;
            continue;
        }
        path[length] = '\0';
        bool is_blank = length == (settings->null ? 0 : strspn(path, " \t"));
        if (!is_blank) TRY(input_list_add(list, path, settings, error));
        length = 0;
    }
    return input_status(input, error);
}

Status input_list_add_listed(InputList *list, const Settings *settings, Error *error) {
    Input input;
    Status status = input_open(&input, settings->files_from, error);
    if (status == STATUS_OK) status = add_lines(list, settings, &input, error);
    input_close(&input);
    if (status != STATUS_OK) error_blame(error, settings->files_from);
    return status;
}

void input_list_free(InputList *list) {
    bytes_free(&list->result_folders);
    bytes_free(&list->text);
    bytes_free(&list->entries);
}

void input_list_filter(InputList *list, bool (*keeps)(InputFile input, const void *context),
                       const void *context) {
    Entry *entries = (Entry *)list->entries.data;
    int64_t kept = 0;
    for (int64_t i = 0; i < list->count; i++)
        if (keeps(input_at(list, i), context)) entries[kept++] = entries[i];
    list->count = kept;
    list->entries.size = (size_t)kept * sizeof *entries;
}

static bool is_in_shard(InputFile input, const void *context) {
    const Shard *shard = context;
    return input.failure || (int64_t)(hash_text(input.name) % (uint64_t)shard->count) == shard->number - 1;
}

void input_list_keep_shard(InputList *list, Shard shard) {
    if (shard.count > 0) input_list_filter(list, is_in_shard, &shard);
}

const char *input_label(const char *path) {
    return strcmp(path, "-") == 0 ? "standard input" : path;
}
