#include "cli/server/socket.h"

#include <errno.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <unistd.h>

typedef union {
    struct cmsghdr header;
    char bytes[CMSG_SPACE(sizeof(int))];
} Attachment;

void set_patience(int socket, int milliseconds) {
    struct timeval limit = {.tv_sec = milliseconds / 1000, .tv_usec = milliseconds % 1000 * 1000};
    setsockopt(socket, SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
    setsockopt(socket, SOL_SOCKET, SO_SNDTIMEO, &limit, sizeof limit);
}

static bool may_try_again(KeepWaiting keep_waiting) {
    return errno == EINTR || (errno == EAGAIN && keep_waiting && keep_waiting());
}

bool send_all(int socket, const void *data, size_t size, int descriptor, KeepWaiting keep_waiting) {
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
        if (count < 0 && !may_try_again(keep_waiting)) return false;
        if (count > 0) done += (size_t)count;
    }
    return true;
}

bool receive_all(int socket, void *data, size_t size, int *descriptor, KeepWaiting keep_waiting) {
    if (descriptor) *descriptor = -1;
    for (size_t done = 0; done < size;) {
        Attachment attachment;
        struct iovec rest = {(char *)data + done, size - done};
        struct msghdr message = {.msg_iov = &rest, .msg_iovlen = 1};
        if (descriptor) message.msg_control = &attachment, message.msg_controllen = sizeof attachment;
        ssize_t count = recvmsg(socket, &message, MSG_CMSG_CLOEXEC);
        if (count < 0 && may_try_again(keep_waiting)) continue;
        if (count == 0) errno = ECONNRESET;
        if (count <= 0) return false;
        done += (size_t)count;
        if (descriptor && message.msg_controllen >= CMSG_LEN(sizeof(int)))
            memcpy(descriptor, CMSG_DATA(&attachment.header), sizeof *descriptor);
    }
    return true;
}

static bool get_peer(int socket, struct ucred *peer) {
    socklen_t size = sizeof *peer;
    return getsockopt(socket, SOL_SOCKET, SO_PEERCRED, peer, &size) == 0;
}

bool peer_is_same_user(int socket) {
    struct ucred peer;
    return get_peer(socket, &peer) && peer.uid == geteuid();
}

int peer_process(int socket) {
    struct ucred peer;
    return get_peer(socket, &peer) ? peer.pid : 0;
}
