#include "formats/io/output.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/limits.h>
#include <linux/magic.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/statfs.h>
#include <sys/xattr.h>
#include <unistd.h>

enum { MAX_LINKS = 40, PIPE_BYTES = 1 << 20 };

static Status failed(const Output *output, const char *doing, Error *error) {
    error_set(error, "%s%s", doing, strerror(errno));
    error_blame(error, output->name);
    return STATUS_FAILED;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

static void folder_of(const char *path, char folder[PATH_MAX]) {
    snprintf(folder, PATH_MAX, "%.*s.", (int)folder_length(path), path);
}

/* /dev/stdout and /dev/fd/N lead to links in /proc that stand for an open file, not for its name. */
static bool is_in_proc(const char *path) {
    char folder[PATH_MAX];
    folder_of(path, folder);
    struct statfs facts;
    return statfs(folder, &facts) == 0 && facts.f_type == PROC_SUPER_MAGIC;
}

/* Unlike realpath(), this follows a link to a file that does not exist yet. */
static bool follow_links(char path[PATH_MAX], bool *is_descriptor) {
    for (int i = 0; i < MAX_LINKS; i++) {
        char link[PATH_MAX];
        ssize_t length = readlink(path, link, sizeof link - 1);
        *is_descriptor = length >= 0 && is_in_proc(path);
        if (length < 0 || *is_descriptor) return true;
        link[length] = '\0';
        size_t kept = link[0] == '/' ? 0 : folder_length(path);
        errno = ENAMETOOLONG;
        if (kept + (size_t)length >= PATH_MAX) return false;
        memcpy(path + kept, link, (size_t)length + 1);
    }
    errno = ELOOP;
    return false;
}

/* Gives `fd` the ACL of the file at `path`. If that has none, one inherited from the folder is removed. */
static bool copy_acl(const char *path, int fd) {
    static const char attribute[] = "system.posix_acl_access";
    char acl[XATTR_SIZE_MAX];
    ssize_t size = getxattr(path, attribute, acl, sizeof acl);
    if (size > 0) return fsetxattr(fd, attribute, acl, (size_t)size, 0) == 0;
    fremovexattr(fd, attribute);
    return true;
}

static void copy_permissions(const char *path, const struct stat *old, int fd) {
    /* Only root may give a file away, but anyone in the old group may keep that. */
    bool same_group = fchown(fd, old->st_uid, old->st_gid) == 0 || fchown(fd, (uid_t)-1, old->st_gid) == 0;
    mode_t mode = old->st_mode & (same_group ? 07777 : 0777);
    /* With an ACL the group's bits are its mask, which may grant more than the group had. */
    fchmod(fd, copy_acl(path, fd) ? mode : mode & ~(mode_t)S_IRWXG);
}

static Status open_temporary(Output *output, const struct stat *old, Error *error) {
    if (old && faccessat(AT_FDCWD, output->target, W_OK, AT_EACCESS) != 0) return failed(output, "", error);
    char folder[PATH_MAX];
    folder_of(output->target, folder);
    output->fd = temporary_create(&output->temporary, folder, old ? 0600 : 0666);
    if (output->fd < 0) return failed(output, "cannot create a file in its folder: ", error);
    output->owns_fd = output->seekable = true;
    if (old) copy_permissions(output->target, old, output->fd);
    return STATUS_OK;
}

Status output_open(Output *output, const char *path, Error *error) {
    *output = (Output){.fd = STDOUT_FILENO, .name = "standard output"};
    if (strcmp(path, "-") == 0) {
        fcntl(output->fd, F_SETPIPE_SZ, PIPE_BYTES); /* fewer wake-ups; harmless if it is no pipe */
        return STATUS_OK;
    }
    snprintf(output->name, sizeof output->name, "%s", path);
    errno = path[0] ? ENAMETOOLONG : ENOENT;
    if (!path[0] || strlen(path) >= sizeof output->name) return failed(output, "", error);
    memcpy(output->target, output->name, sizeof output->target);
    bool is_descriptor = false;
    if (!follow_links(output->target, &is_descriptor)) return failed(output, "", error);

    struct stat old;
    bool exists = stat(output->target, &old) == 0;
    if (!exists && errno != ENOENT) return failed(output, "", error);
    if (!exists || (S_ISREG(old.st_mode) && !is_descriptor))
        return open_temporary(output, exists ? &old : NULL, error);
    output->fd = open(output->target, O_WRONLY | O_CLOEXEC | O_NOCTTY | (S_ISREG(old.st_mode) ? O_APPEND : 0));
    output->owns_fd = output->fd >= 0;
    return output->owns_fd ? STATUS_OK : failed(output, "", error);
}

static Status write_now(const Output *output, int64_t offset, const void *data, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        const uint8_t *rest = (const uint8_t *)data + done;
        ssize_t count = output->seekable ? pwrite(output->fd, rest, size - done, offset + (int64_t)done)
                                         : write(output->fd, rest, size - done);
        if (count >= 0)
            done += (size_t)count;
        else if (errno == EAGAIN) /* whoever shares the descriptor has made it non-blocking */
            poll(&(struct pollfd){output->fd, POLLOUT}, 1, -1);
        else if (errno != EINTR)
            return failed(output, "", error);
    }
    return STATUS_OK;
}

static Status write_held(void *output, const void *data, size_t size, Error *error) {
    return write_now(output, 0, data, size, error);
}

Status output_release(Output *output, Error *error) {
    Status status = spool_replay(&output->held, write_held, output, error);
    spool_free(&output->held);
    output->held_until = 0;
    return status;
}

Status output_write_at(Output *output, int64_t offset, const void *data, size_t size, Error *error) {
    if (output->held_until > 0 && !output->seekable) {
        if (output->size <= output->held_until && spool_add(&output->held, data, size)) return STATUS_OK;
        TRY(output_release(output, error));
    }
    bool is_busy = atomic_exchange(&output->is_being_written, true);
    if (is_busy && window_write(&output->window, offset, data, size)) return STATUS_OK;
    Status status = write_now(output, offset, data, size, error);
    if (!is_busy) output->is_being_written = false;
    return status;
}

Status output_write(Output *output, const void *data, size_t size, Error *error) {
    output->size += (int64_t)size;
    return output_write_at(output, output->size - (int64_t)size, data, size, error);
}

Status output_write_and_free(Output *output, Bytes *bytes, Error *error) {
    Status status = bytes_status(bytes, error);
    if (status == STATUS_OK) status = output_write(output, bytes->data, bytes->size, error);
    bytes_free(bytes);
    return status;
}

int64_t output_leave_gap(Output *output, int64_t size) {
    window_close(&output->window);
    if (output->seekable) window_open(&output->window, output->fd, output->size, size);
    output->size += size;
    return output->size - size;
}

Status output_commit(Output *output, Error *error) {
    if (!output->owns_fd) return STATUS_OK;
    char folder[PATH_MAX];
    folder_of(output->target, folder);
    if (output->seekable && !temporary_name(&output->temporary, output->fd, folder))
        return failed(output, "", error);
    /* Network file systems report a full disk only here. */
    output->owns_fd = false;
    if (close(output->fd) != 0) return failed(output, "", error);
    if (!output->seekable || temporary_move(&output->temporary, output->target, !output->no_clobber))
        return STATUS_OK;
    if (errno != EEXIST) return failed(output, "", error);
    error_set(error, "it already exists");
    error_blame(error, output->name);
    return STATUS_FAILED;
}

void output_close(Output *output) {
    spool_free(&output->held);
    window_close(&output->window);
    if (output->owns_fd) close(output->fd);
    output->owns_fd = false;
    temporary_remove(&output->temporary);
}
