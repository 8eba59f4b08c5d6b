#include "cli/server/address.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cli/server/build_id.h"
#include "cli/server/socket.h"
#include "ops/core/hash.h"

/* A socket's name is a hash of the cards, a letter for the kind, and the start of the build ID. */
enum { CARD_DIGITS = 16, BUILD_DIGITS = 8, NAME_LENGTH = CARD_DIGITS + 1 + BUILD_DIGITS };

typedef struct {
    char path[sizeof((Address *)0)->sun_path - NAME_LENGTH - 1];
} Folder;

static Status private_folder(bool create, Folder *folder, Error *error) {
    const char *runtime = getenv("XDG_RUNTIME_DIR"), *path = folder->path;
    int length = snprintf(folder->path, sizeof folder->path, "%s/gpuimg-%u",
                          runtime && *runtime ? runtime : "/tmp", geteuid());
    if (length >= (int)sizeof folder->path) return FAIL(error, "XDG_RUNTIME_DIR is too long to hold a socket");
    struct stat facts;
    if ((create && mkdir(path, 0700) != 0 && errno != EEXIST) || lstat(path, &facts) != 0)
        return FAIL(error, "%s: %s", path, strerror(errno));
    if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() || (facts.st_mode & 077) != 0)
        return FAIL(error, "%s is not a folder private to you; remove it, or set XDG_RUNTIME_DIR", path);
    return STATUS_OK;
}

static uint64_t hash_of_cards(void) {
    const char *visible = getenv("CUDA_VISIBLE_DEVICES"), *order = getenv("CUDA_DEVICE_ORDER");
    return (visible ? hash_text(visible) : 0) + (order ? 2 * hash_text(order) : 0);
}

Status server_address(ServerKind kind, bool create_folder, Address *address, Error *error) {
    Folder folder;
    TRY(private_folder(create_folder, &folder, error));
    uint8_t build[BUILD_ID_BYTES];
    own_build_id(build);
    *address = (Address){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s/%016" PRIx64 "%c%02x%02x%02x%02x", folder.path,
             hash_of_cards(), kind == SERVER_BACKGROUND ? '+' : '-', build[0], build[1], build[2], build[3]);
    return STATUS_OK;
}

void list_server_addresses(Bytes *addresses) {
    Folder folder;
    Error ignored;
    DIR *listing = private_folder(false, &folder, &ignored) == STATUS_OK ? opendir(folder.path) : NULL;
    if (!listing) return;
    char cards[CARD_DIGITS + 1];
    snprintf(cards, sizeof cards, "%016" PRIx64, hash_of_cards());
    for (const struct dirent *entry; (entry = readdir(listing));) {
        if (strncmp(entry->d_name, cards, CARD_DIGITS) != 0 || strlen(entry->d_name) > NAME_LENGTH) continue;
        Address address = {.sun_family = AF_UNIX};
        snprintf(address.sun_path, sizeof address.sun_path, "%s/%.*s", folder.path, NAME_LENGTH, entry->d_name);
        bytes_append(addresses, &address, sizeof address);
    }
    closedir(listing);
}

static int connect_to(const Address *address) {
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return -1;
    set_patience(connection, PATIENCE_MS);
    if (connect(connection, (const struct sockaddr *)address, sizeof *address) == 0) return connection;
    int cause = errno;
    close(connection);
    errno = cause;
    return -1;
}

static Status listen_unless_taken(const Address *address, int *listener, Error *error) {
    int connection = connect_to(address);
    if (connection >= 0) close(connection);
    if (connection >= 0 || errno == EAGAIN) return STATUS_OK;
    unlink(address->sun_path); /* a killed server leaves it behind */
    int created = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (created >= 0 && bind(created, (const struct sockaddr *)address, sizeof *address) == 0 &&
        listen(created, SOMAXCONN) == 0) {
        *listener = created;
        return STATUS_OK;
    }
    error_set(error, "%s: %s", address->sun_path, strerror(errno));
    if (created >= 0) close(created);
    return STATUS_FAILED;
}

/* It does not block, because the holder may have been suspended. */
static bool lock_patiently(int file) {
    for (int waited_ms = 0; flock(file, LOCK_EX | LOCK_NB) != 0; waited_ms++) {
        if (errno != EWOULDBLOCK || waited_ms == PATIENCE_MS) return false;
        poll(NULL, 0, 1);
    }
    return true;
}

Status listen_at(const Address *address, int *listener, Error *error) {
    *listener = -1;
    Folder folder;
    TRY(private_folder(false, &folder, error));
    int lock = open(folder.path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
    Status status = lock >= 0 && lock_patiently(lock)
                        ? listen_unless_taken(address, listener, error)
                        : FAIL(error, "cannot lock %s: %s", folder.path, strerror(errno));
    if (lock >= 0) close(lock);
    return status;
}

int call_server(const Address *address, char purpose) {
    int connection = connect_to(address);
    if (connection < 0) return -1;
    Hello hello = {HELLO_MAGIC, purpose};
    own_build_id(hello.build);
    if (peer_is_same_user(connection) && send_all(connection, &hello, sizeof hello, -1, NULL))
        return connection;
    close(connection);
    return -1;
}

bool receive_greeting(int connection, Greeting *greeting) {
    if (!receive_all(connection, greeting, sizeof *greeting, NULL, NULL)) return false;
    greeting->device[sizeof greeting->device - 1] = '\0';
    return true;
}
