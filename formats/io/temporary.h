/* Temporary files that leave no litter. Where the file system allows, a file has no name until it is whole,
 * so even SIGKILL leaves nothing; while one has a name, temporary_remove_all() can find it.
 *
 * `name` is empty when the file has none, and must stay at its address. Failures set errno. */
#pragma once

#include <limits.h>
#include <stdbool.h>
#include <sys/types.h>

/* Returns a descriptor, or -1. */
int temporary_create(const char *folder, mode_t mode, char name[PATH_MAX]);
/* Gives the file a name in `folder` if it has none. */
bool temporary_name(int fd, const char *folder, char name[PATH_MAX]);
bool temporary_rename(char name[PATH_MAX], const char *target);
void temporary_remove(char name[PATH_MAX]);

/* Safe in a signal handler. */
void temporary_remove_all(void);
