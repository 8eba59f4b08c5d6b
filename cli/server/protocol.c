#include "cli/server/protocol.h"

#include <errno.h>
#include <link.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

/* The first object is the program. The linker's build ID is a hash of it. */
static int copy_build_id(struct dl_phdr_info *program, size_t size, void *id) {
    for (int i = 0; i < program->dlpi_phnum; i++) {
        const ElfW(Phdr) *segment = &program->dlpi_phdr[i];
        if (segment->p_type != PT_NOTE) continue;
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): the loader gives addresses as numbers */
        const uint8_t *at = (const uint8_t *)(program->dlpi_addr + segment->p_vaddr),
                      *end = at + segment->p_memsz;
        while (at + sizeof(ElfW(Nhdr)) <= end) {
            const ElfW(Nhdr) *note = (const void *)at;
            const uint8_t *contents = at + sizeof *note + round_up(note->n_namesz, 4);
            if (note->n_type == NT_GNU_BUILD_ID)
                memcpy(id, contents, (size_t)min64(note->n_descsz, BUILD_ID_BYTES));
            at = contents + round_up(note->n_descsz, 4);
        }
    }
    return 1;
}

void own_build_id(uint8_t id[BUILD_ID_BYTES]) {
    memset(id, 0, BUILD_ID_BYTES);
    dl_iterate_phdr(copy_build_id, id);
}

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} Attachment;

bool send_all(int socket, const void *data, size_t size, int descriptor) {
    Attachment attachment;
    memset(&attachment, 0, sizeof attachment);
    attachment.header = (struct cmsghdr){CMSG_LEN(sizeof(int)), SOL_SOCKET, SCM_RIGHTS};
    memcpy(CMSG_DATA(&attachment.header), &descriptor, sizeof descriptor);
    for (size_t done = 0; done < size;) {
        struct iovec rest = {(char *)data + done, size - done};
        struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
        if (descriptor >= 0 && done == 0)
            message.msg_control = &attachment, message.msg_controllen = sizeof attachment;
        ssize_t count = sendmsg(socket, &message, MSG_NOSIGNAL);
        if (count < 0 && errno != EINTR) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool receive_all(int socket, void *data, size_t size, int *descriptor) {
    if (descriptor) *descriptor = -1;
    for (size_t done = 0; done < size;) {
        Attachment attachment;
        struct iovec rest = {(char *)data + done, size - done};
        struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
        if (descriptor) message.msg_control = &attachment, message.msg_controllen = sizeof attachment;
        ssize_t count = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
        if (count < 0 && errno == EINTR) continue;
        if (count <= 0) return false;
        done += (size_t)count;
        if (descriptor && message.msg_controllen >= CMSG_LEN(sizeof(int)))
            memcpy(descriptor, CMSG_DATA(&attachment.header), sizeof *descriptor);
    }
    return true;
}

bool peer_is_same_user(int socket) {
    struct ucred peer;
    socklen_t size = sizeof peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, &peer, &size) == 0 && peer.uid == geteuid();
}

void set_patience(int socket, int seconds) {
    struct timeval limit = {.tv_sec = seconds};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}
