#include "cli/run/files/claims.h"

#include <search.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    uint64_t inode, device; /* zeros if it is no regular file */
    const char *path;
} ReadFile;

typedef struct {
    Claimant claimant;
    char real_path[];
} Claim;

Status claims_protect(Claims *claims, const char *path, Error *error) {
    bytes_append(&claims->read_files, &(ReadFile){.path = path}, sizeof(ReadFile));
    return bytes_status(&claims->read_files, error);
}

static int compare_read_files(const void *a, const void *b) {
    const ReadFile *first = a, *second = b;
    if (first->inode != second->inode) return first->inode < second->inode ? -1 : 1;
    return (first->device > second->device) - (first->device < second->device);
}

static ReadFile look_up(const char *path) {
    struct stat facts;
    if (stat(path, &facts) != 0 || !S_ISREG(facts.st_mode)) return (ReadFile){.path = path};
    return (ReadFile){facts.st_ino, facts.st_dev, path};
}

const char *claims_find_read_file(Claims *claims, const char *path, const char *except) {
    ReadFile wanted = look_up(path), *files = (ReadFile *)claims->read_files.data;
    size_t count = claims->read_files.size / sizeof *files;
    if (wanted.inode == 0 || count == 0) return NULL;
    if (!claims->knows_inodes) {
        for (size_t i = 0; i < count; i++)
            files[i] = look_up(files[i].path);
        qsort(files, count, sizeof *files, compare_read_files);
        claims->knows_inodes = true;
    }
    const ReadFile *found = bsearch(&wanted, files, count, sizeof *files, compare_read_files);
    while (found && found > files && compare_read_files(found - 1, &wanted) == 0)
        found--;
    for (; found && found < files + count && compare_read_files(found, &wanted) == 0; found++)
        if (found->path != except) return found->path;
    return NULL;
}

static void join(const char *folder, const char *name, char path[PATH_MAX]) {
    size_t length = (size_t)snprintf(path, PATH_MAX, "%s", strcmp(folder, "/") == 0 ? "" : folder);
    if (strcmp(name, "..") == 0 && strchr(path, '/'))
        *strrchr(path, '/') = '\0';
    else if (name[0] && strcmp(name, ".") != 0 && length < PATH_MAX)
        snprintf(path + length, PATH_MAX - length, "/%s", name);
}

/* Copies the folder of `path`, and returns the name in it. */
static const char *split(const char *path, char folder[PATH_MAX]) {
    const char *slash = strrchr(path, '/');
    snprintf(folder, PATH_MAX, "%.*s", slash ? (int)max64(slash - path, 1) : 1, slash ? path : ".");
    return slash ? slash + 1 : path;
}

/* As realpath(), but also for files and folders that are yet to be made, and links to them. */
static void resolve(const char *path, int links_left, char real[PATH_MAX]) {
    if (realpath(path, real)) return;
    char folder[PATH_MAX], link[PATH_MAX];
    const char *name = split(path, folder);
    ssize_t length = links_left > 0 ? readlink(path, link, sizeof link - 1) : -1;
    if (length > 0) {
        link[length] = '\0';
        char beside[PATH_MAX];
        join(folder, link, beside);
        resolve(link[0] == '/' ? link : beside, links_left - 1, real);
    } else if (strcmp(folder, path) == 0) {
        snprintf(real, PATH_MAX, "%s", path);
    } else {
        resolve(folder, links_left, link);
        join(link, name, real);
    }
}

/* Most results are new files in the last one's folder, which costs one system call to see. */
static bool resolve_result(Claims *claims, const char *path, char real[PATH_MAX]) {
    enum { MAX_LINKS = 16 };
    char folder[PATH_MAX];
    const char *name = split(path, folder);
    struct stat facts;
    bool exists = lstat(path, &facts) == 0;
    if (exists && S_ISLNK(facts.st_mode)) {
        resolve(path, MAX_LINKS, real);
        return true;
    }
    if (strcmp(folder, claims->folder) != 0) resolve(folder, MAX_LINKS, claims->real_folder);
    memcpy(claims->folder, folder, strlen(folder) + 1);
    join(claims->real_folder, name, real);
    return exists;
}

static int compare_claims(const void *a, const void *b) {
    return strcmp(((const Claim *)a)->real_path, ((const Claim *)b)->real_path);
}

static ShownName describe(Claimant claimant) {
    return show_name(claimant.input ? claimant.input : "the command");
}

static Status refuse(Claimant first, Claimant second, const char *path, Error *error) {
    if (first.input == second.input)
        return FAIL_USAGE(error, "two results of %s would both be written to %s", describe(first).text,
                          show_name(path).text);
    return FAIL_USAGE(error, "%s and %s would both be written to %s", describe(first).text,
                      describe(second).text, show_name(path).text);
}

static Status take(Claims *claims, const char *path, Claimant claimant, const char *allowed, Error *error) {
    char real[PATH_MAX];
    bool exists = resolve_result(claims, path, real);
    Claim *claim = malloc(sizeof *claim + strlen(real) + 1);
    if (!claim) return FAIL_MEMORY(error);
    claim->claimant = claimant;
    memcpy(claim->real_path, real, strlen(real) + 1);
    Claim *const *holder = tsearch(claim, &claims->names, compare_claims);
    if (!holder || *holder != claim) free(claim);
    if (!holder) return FAIL_MEMORY(error);
    Claimant first = (*holder)->claimant;
    if (first.input != claimant.input || first.node != claimant.node || first.image != claimant.image)
        return refuse(first, claimant, path, error);
    const char *read = exists ? claims_find_read_file(claims, path, allowed) : NULL;
    if (!read) return STATUS_OK;
    return FAIL_USAGE(error,
                      "the input %s would be replaced by the result of %s; choose another name or folder",
                      show_name(read).text, describe(claimant).text);
}

Status claims_take(Claims *claims, const char *path, Claimant claimant, const char *allowed, Error *error) {
    /* A longer name is refused when it is opened. */
    if (strlen(path) >= PATH_MAX) return STATUS_OK;
    pthread_mutex_lock(&claims->lock);
    Status status = take(claims, path, claimant, allowed, error);
    pthread_mutex_unlock(&claims->lock);
    return status;
}

void claims_free(Claims *claims) {
    tdestroy(claims->names, free);
    claims->names = NULL;
    bytes_free(&claims->read_files);
}
