#include "formats/io/spool.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { MOST_IN_MEMORY = 16 << 20, REPLAY_BYTES = 1 << 20 };

bool spool_add(Spool *spool, const void *data, size_t size) {
    if (!spool->has_file && spool->memory.size + size <= MOST_IN_MEMORY) {
        bytes_append(&spool->memory, data, size);
        return !spool->memory.out_of_memory;
    }
    if (!spool->has_file) {
        const char *folder = getenv("TMPDIR");
        spool->fd = open(folder && *folder ? folder : "/tmp", O_TMPFILE | O_RDWR | O_CLOEXEC, 0600);
        spool->has_file = spool->fd >= 0;
    }
    if (!spool->has_file || pwrite(spool->fd, data, size, spool->file_size) != (ssize_t)size) return false;
    spool->file_size += (int64_t)size;
    return true;
}

Status spool_replay(Spool *spool, SpoolReader reader, void *context, Error *error) {
    TRY(reader(context, spool->memory.data, spool->memory.size, error));
    if (spool->file_size == 0) return STATUS_OK;
    bytes_free(&spool->memory);
    uint8_t *piece = bytes_extend(&spool->memory, REPLAY_BYTES);
    if (!piece) return FAIL_MEMORY(error);
    for (int64_t at = 0; at < spool->file_size;) {
        ssize_t count = pread(spool->fd, piece, (size_t)min64(REPLAY_BYTES, spool->file_size - at), at);
        if (count <= 0) return FAIL(error, "cannot read a temporary file: %s", strerror(errno));
        TRY(reader(context, piece, (size_t)count, error));
        at += count;
    }
    return STATUS_OK;
}

void spool_free(Spool *spool) {
    bytes_free(&spool->memory);
    if (spool->has_file) close(spool->fd);
    *spool = (Spool){0};
}
