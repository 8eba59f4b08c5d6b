#include "formats/io/temporary.h"

#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/sendfile.h>
#include <sys/stat.h>
#include <unistd.h>

static Temporary *named_files;
static pthread_mutex_t list_lock = PTHREAD_MUTEX_INITIALIZER;

/* A signal handler cannot take the lock. It sets `is_ending`, so that no change to a name starts, and waits
 * for those under way. Their threads block signals, so the handler never waits for its own thread. */
static atomic_bool is_ending;
static atomic_int changes_under_way;

static sigset_t begin_change(void) {
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &before);
    changes_under_way++;
    if (!is_ending) return before;
    changes_under_way--;
    for (;;)
        pause();
}

static void end_change(const sigset_t *before) {
    changes_under_way--;
    pthread_sigmask(SIG_SETMASK, before, NULL);
}

static void remember(Temporary *file) {
    pthread_mutex_lock(&list_lock);
    file->next = named_files;
    named_files = file;
    pthread_mutex_unlock(&list_lock);
}

static void forget(Temporary *file) {
    pthread_mutex_lock(&list_lock);
    Temporary **link = &named_files;
    while (*link != file)
        link = &(*link)->next;
    *link = file->next;
    pthread_mutex_unlock(&list_lock);
    file->name[0] = '\0';
}

/* Creates a file under a fresh name, or links `source` there. */
static int claim_name(Temporary *file, const char *folder, const char *source, mode_t mode) {
    static atomic_uint serial;
    sigset_t signals = begin_change();
    int result = 0;
    do {
        snprintf(file->name, PATH_MAX, "%.*s/.gpuimg-%d-%u", PATH_MAX - 40, folder, (int)getpid(), serial++);
        result = source ? linkat(AT_FDCWD, source, AT_FDCWD, file->name, AT_SYMLINK_FOLLOW)
                        : open(file->name, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, mode);
    } while (result < 0 && errno == EEXIST);
    if (result >= 0)
        remember(file);
    else
        file->name[0] = '\0';
    end_change(&signals);
    return result;
}

int temporary_create(Temporary *file, const char *folder, mode_t mode) {
    /* A nameless file can get a name only through /proc. */
    int fd = access("/proc/self/fd", X_OK) == 0 ? open(folder, O_TMPFILE | O_RDWR | O_CLOEXEC, mode) : -1;
    return fd >= 0 ? fd : claim_name(file, folder, NULL, mode);
}

bool temporary_name(Temporary *file, int fd, const char *folder) {
    char source[32];
    snprintf(source, sizeof source, "/proc/self/fd/%d", fd);
    return file->name[0] || claim_name(file, folder, source, 0) == 0;
}

/* The room is reserved first, so that a full disk leaves the old contents. */
static bool copy_contents(int from, int to) {
    struct stat facts;
    if (fstat(from, &facts) != 0) return false;
    if (facts.st_size > 0 && fallocate(to, FALLOC_FL_KEEP_SIZE, 0, facts.st_size) != 0 && errno != EOPNOTSUPP)
        return false;
    for (off_t done = 0; done < facts.st_size;)
        if (sendfile(to, from, &done, (size_t)(facts.st_size - done)) <= 0) return false;
    return ftruncate(to, facts.st_size) == 0;
}

static bool overwrite(const char *source, const char *target) {
    int from = open(source, O_RDONLY | O_CLOEXEC), to = from < 0 ? -1 : open(target, O_WRONLY | O_CLOEXEC);
    bool copied = to >= 0 && copy_contents(from, to);
    if (from >= 0) close(from);
    return to >= 0 && close(to) == 0 && copied;
}

static bool move(const char *name, const char *target, bool replace) {
    if (renameat2(AT_FDCWD, name, AT_FDCWD, target, replace ? 0 : RENAME_NOREPLACE) == 0) return true;
    /* A file that is a mount point, as in a container, cannot be renamed over. NFS lacks RENAME_NOREPLACE. */
    bool placed =
        replace ? errno == EBUSY && overwrite(name, target) : errno == EINVAL && link(name, target) == 0;
    if (placed) unlink(name);
    return placed;
}

bool temporary_move(Temporary *file, const char *target, bool replace) {
    sigset_t signals = begin_change();
    bool moved = move(file->name, target, replace);
    if (moved) forget(file);
    end_change(&signals);
    return moved;
}

void temporary_remove(Temporary *file) {
    if (!file->name[0]) return;
    sigset_t signals = begin_change();
    unlink(file->name);
    forget(file);
    end_change(&signals);
}

void temporary_remove_all(void) {
    is_ending = true;
    while (changes_under_way > 0)
        poll(NULL, 0, 1);
    for (const Temporary *file = named_files; file; file = file->next)
        unlink(file->name);
}
