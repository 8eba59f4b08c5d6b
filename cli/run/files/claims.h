/* Keeps the results of one command from replacing each other, or a file that the command reads. Files are told
 * apart by what their names lead to, so links hide no clash. Any thread may claim a name. */
#pragma once

#include <limits.h>
#include <pthread.h>

#include "ops/core/bytes.h"

/* Which result a name is wanted for. */
typedef struct {
    const char *input; /* its path, which is compared by address; NULL for a source or a collector */
    int node;          /* of the recipe */
    int64_t image;     /* the first that goes into the file */
} Claimant;

/* Start with `lock` initialised, and the rest zero. Paths are borrowed. */
typedef struct {
    pthread_mutex_t lock;
    void *names;       /* a tsearch() tree of the claims so far */
    Bytes read_files;  /* those that must not be replaced */
    bool knows_inodes; /* of those files, which is put off until a result's name turns out to be in use */
    char folder[PATH_MAX], real_folder[PATH_MAX]; /* the latest result's, as the next is likely to share it */
} Claims;

/* Names a file that the command reads. All of these come before the first claim. */
Status claims_protect(Claims *claims, const char *path, Error *error);

/* Returns the path of a protected file that `path` leads to, or NULL. `except` is not considered. Unlike the
 * rest, this is for one thread. */
const char *claims_find_read_file(Claims *claims, const char *path, const char *except);

/* Fails with a usage error if another result has the file or if it is protected under any path but
 * `allowed`, which may be NULL. A claimant may repeat its own claim. */
Status claims_take(Claims *claims, const char *path, Claimant claimant, const char *allowed, Error *error);

void claims_free(Claims *claims);
