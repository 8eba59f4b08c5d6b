#include "formats/io/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <string.h>
#include <sys/eventfd.h>
#include <sys/stat.h>
#include <unistd.h>

enum { FIRST_FETCH = 4 << 10, USUAL_FETCH = 64 << 10, MOST_KEPT = 16 << 20 };

Status input_open(Input *input, const char *path, Error *error) {
    bool standard = strcmp(path, "-") == 0;
    *input = (Input){.fd = standard ? STDIN_FILENO : open(path, O_RDONLY | O_CLOEXEC)};
    struct stat facts;
    if (input->fd < 0 || fstat(input->fd, &facts) != 0) return FAIL(error, "%s", strerror(errno));
    input->owns_fd = !standard;
    const char *dot = strrchr(path, '.');
    if (dot) snprintf(input->extension, sizeof input->extension, "%s", dot + 1);
    /* Files under /proc claim to be empty. */
    input->seekable = S_ISREG(facts.st_mode) && facts.st_size > 0;
    input->size = facts.st_size;
    if (input->seekable) input->fetched = input->start = lseek(input->fd, 0, SEEK_CUR);
    return STATUS_OK;
}

Input input_from_bytes(Bytes contents) {
    return (Input){.fd = -1, .buffer = contents, .fetched = (int64_t)contents.size, .at_end = true};
}

void input_close(Input *input) {
    if (input->owns_fd) close(input->fd);
    bytes_free(&input->buffer);
    bytes_free(&input->kept);
    if (input->can_cancel) close(input->cancel);
    input->owns_fd = input->can_cancel = false;
}

bool input_restart(Input *input) {
    if (input->failure || (!input->seekable && !input->keeps_start)) return false;
    if (input->can_cancel) close(input->cancel);
    input->can_cancel = input->at_end = false;
    input->buffer.size = input->cursor = 0;
    if (input->kept.size > 0) bytes_append(&input->buffer, input->kept.data, input->kept.size);
    input->fetched = input->start + (int64_t)input->kept.size;
    return !input->buffer.out_of_memory;
}

void input_keep_start(Input *input) {
    input->keeps_start = !input->seekable;
}

static void keep(Input *input, const void *bytes, size_t size) {
    bytes_append(&input->kept, bytes, size);
    input->keeps_start = input->kept.size <= MOST_KEPT && !input->kept.out_of_memory;
    if (!input->keeps_start) bytes_free(&input->kept);
}

void input_allow_cancel(Input *input) {
    if (input->seekable || input->can_cancel) return;
    input->cancel = eventfd(0, EFD_CLOEXEC);
    input->can_cancel = input->cancel >= 0;
}

void input_cancel(const Input *input) {
    if (input->can_cancel) eventfd_write(input->cancel, 1);
}

/* Returns false if the input was cancelled. */
static bool wait_for_more(const Input *input) {
    struct pollfd waits[] = {{input->fd, POLLIN}, {input->can_cancel ? input->cancel : -1, POLLIN}};
    return poll(waits, COUNT_OF(waits), -1) <= 0 || !waits[1].revents;
}

static size_t fetch(Input *input, void *to, size_t size) {
    /* After EAGAIN it waits as well: whoever shares the descriptor has made it non-blocking. */
    for (bool waits = input->can_cancel; !input->at_end && (!waits || wait_for_more(input)); waits = true) {
        ssize_t count =
            input->seekable ? pread(input->fd, to, size, input->fetched) : read(input->fd, to, size);
        if (count > 0) {
            input->fetched += count;
            if (input->keeps_start) keep(input, to, (size_t)count);
            return (size_t)count;
        }
        if (count < 0 && (errno == EINTR || errno == EAGAIN)) continue;
        if (count < 0) input->failure = errno;
        break;
    }
    input->at_end = true;
    return 0;
}

static size_t buffered(const Input *input) {
    return input->buffer.size - input->cursor;
}

size_t input_peek(Input *input, size_t wanted, const uint8_t **bytes) {
    Bytes *buffer = &input->buffer;
    while (buffered(input) < wanted && !input->at_end) {
        if (input->cursor > 0) memmove(buffer->data, buffer->data + input->cursor, buffered(input));
        buffer->size -= input->cursor;
        input->cursor = 0;
        size_t step = buffer->data ? (size_t)max64(USUAL_FETCH, (int64_t)buffer->size / 2) : FIRST_FETCH;
        uint8_t *room = bytes_extend(buffer, step);
        if (!room) {
            input->failure = ENOMEM;
            input->at_end = true;
            break;
        }
        buffer->size -= step - fetch(input, room, step);
    }
    *bytes = buffer->data ? buffer->data + input->cursor : (const uint8_t *)"";
    return buffered(input) < wanted ? buffered(input) : wanted;
}

bool input_starts_with(Input *input, const void *prefix, size_t size) {
    const uint8_t *bytes = NULL;
    return input_peek(input, size, &bytes) == size && memcmp(bytes, prefix, size) == 0;
}

size_t input_peek_ahead(Input *input, int64_t distance, void *to, size_t size) {
    if (input->seekable) return (size_t)max64(pread(input->fd, to, size, input_position(input) + distance), 0);
    const uint8_t *bytes = NULL;
    int64_t count = (int64_t)input_peek(input, (size_t)distance + size, &bytes) - distance;
    if (count <= 0) return 0;
    memcpy(to, bytes + distance, (size_t)count);
    return (size_t)count;
}

size_t input_read(Input *input, void *to, size_t size) {
    size_t done = 0;
    while (done < size) {
        const uint8_t *bytes = NULL;
        size_t count = 0;
        if (buffered(input) == 0 && size - done >= USUAL_FETCH) {
            count = fetch(input, (uint8_t *)to + done, size - done);
        } else if (input_peek(input, 1, &bytes) > 0) {
            count = (size_t)min64((int64_t)buffered(input), (int64_t)(size - done));
            memcpy((uint8_t *)to + done, bytes, count);
            input->cursor += count;
        }
        if (count == 0) break;
        done += count;
    }
    return done;
}

int64_t input_skip(Input *input, int64_t count) {
    int64_t done = 0;
    for (const uint8_t *bytes = NULL; done < count && input_peek(input, 1, &bytes) > 0;) {
        int64_t step = min64((int64_t)buffered(input), count - done);
        input->cursor += (size_t)step;
        done += step;
        if (input->seekable) {
            step = clamp64(input->size - input->fetched, 0, count - done);
            input->fetched += step;
            done += step;
        }
    }
    return done;
}

Status input_read_at(const Input *input, int64_t offset, void *to, size_t size, Error *error) {
    for (size_t done = 0; done < size;) {
        ssize_t count = pread(input->fd, (uint8_t *)to + done, size - done, offset + (int64_t)done);
        if (count == 0) return FAIL(error, "truncated while it was being read");
        if (count < 0 && errno != EINTR) return FAIL(error, "%s", strerror(errno));
        if (count > 0) done += (size_t)count;
    }
    return STATUS_OK;
}

Status input_require(const Input *input, int64_t size, Error *error) {
    int64_t left = input->size - input_position(input);
    if (!input->seekable || left >= size) return STATUS_OK;
    return FAIL(error, "truncated: the header promises %" PRId64 " bytes of pixels and only %" PRId64 " follow",
                size, left);
}

Status input_status(const Input *input, Error *error) {
    return input->failure ? FAIL(error, "%s", strerror(input->failure)) : STATUS_OK;
}

Status input_truncated(const Input *input, const char *part, Error *error) {
    TRY(input_status(input, error));
    return FAIL(error, "truncated: the input ends in the middle of %s", part);
}
