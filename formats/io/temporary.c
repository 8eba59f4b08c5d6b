#include "formats/io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "ops/core/pool.h"

static const char *_Atomic named_files[MAX_THREADS + 1];

static void replace_entry(const char *old, const char *new) {
    for (int i = 0; i <= MAX_THREADS; i++) {
        const char *expected = old;
        if (atomic_compare_exchange_strong(&named_files[i], &expected, new)) return;
    }
}

static void forget(char *name) {
    replace_entry(name, NULL);
    name[0] = '\0';
}

/* Creates a file under a fresh name, or links `source` there. The name is listed before the file exists. */
static int claim_name(const char *folder, const char *source, mode_t mode, char *name) {
    static atomic_uint serial;
    for (;;) {
        snprintf(name, PATH_MAX, "%.*s/.gpuimg-%d-%u", PATH_MAX - 40, folder, (int)getpid(), serial++);
        replace_entry(NULL, name);
        int result = source ? linkat(AT_FDCWD, source, AT_FDCWD, name, AT_SYMLINK_FOLLOW)
                            : open(name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        if (result >= 0) return result;
        forget(name);
        if (errno != EEXIST) return -1;
    }
}

int temporary_create(const char *folder, mode_t mode, char name[PATH_MAX]) {
    name[0] = '\0';
    /* A nameless file can get a name only through /proc. */
    int fd = access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode) : -1;
    return fd >= 0 ? fd : claim_name(folder, NULL, mode, name);
}

bool temporary_name(int fd, const char *folder, char name[PATH_MAX]) {
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", fd);
    return name[0] || claim_name(folder, source, 0, name) == 0;
}

bool temporary_rename(char name[PATH_MAX], const char *target) {
    if (rename(name, target) != 0) return false;
    forget(name);
    return true;
}

void temporary_remove(char name[PATH_MAX]) {
    if (!name[0]) return;
    unlink(name);
    forget(name);
}

void temporary_remove_all(void) {
    for (int i = 0; i <= MAX_THREADS; i++) {
        const char *name = named_files[i];
        if (name) unlink(name);
    }
}
