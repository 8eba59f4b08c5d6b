/* Temporary files that leave no litter. Where the file system allows, a file has no name until it is whole,
 * so even SIGKILL leaves nothing; while one has a name, temporary_remove_all() can find it.
 * Every function is safe from any thread, and sets errno when it fails. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Starts zeroed. While it has a name it is on a list, so it must stay at its address. */
typedef struct Temporary Temporary;
struct Temporary {
    char name[PATH_MAX]; /* empty while the file has none */
    Temporary *next;
};

/* Creates an empty file in `folder`. Returns a descriptor for the caller to close, or -1. */
int temporary_create(Temporary *file, const char *folder, mode_t mode);
/* Gives the file that is open as `fd` a name in `folder`, unless it has one. */
bool temporary_name(Temporary *file, int fd, const char *folder);
/* Moves a named file to `target`. Unless `replace` is set, a target that exists is the error EEXIST. */
bool temporary_move(Temporary *file, const char *target, bool replace);
/* Deletes the file's name, if it still has one. */
void temporary_remove(Temporary *file);

/* For the handler of a signal that ends the process: deletes every named file. A thread that comes to name or
 * move a file afterwards waits for the process to end. */
void temporary_remove_all(void);
