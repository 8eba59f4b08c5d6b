#include "cli/server/address.h"

#include <errno.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ops/core/hash.h"

Status server_address(bool create_folder, struct sockaddr_un *address, Error *error) {
    const char *runtime = getenv("XDG_RUNTIME_DIR"), *cards = getenv("CUDA_VISIBLE_DEVICES");
    char folder[sizeof address->sun_path - 18];
    int length =
        snprintf(folder, sizeof folder, "%s/gpuimg-%u", runtime && *runtime ? runtime : "/tmp", geteuid());
    if (length >= (int)sizeof folder) return FAIL(error, "XDG_RUNTIME_DIR is too long to hold a socket");
    struct stat facts;
    if ((create_folder && mkdir(folder, 0700) != 0 && errno != EEXIST) || lstat(folder, &facts) != 0)
        return FAIL(error, "%s: %s", folder, strerror(errno));
    if (!S_ISDIR(facts.st_mode) || facts.st_uid != geteuid() || (facts.st_mode & 077) != 0)
        return FAIL(error, "%s is not a folder private to you; remove it, or set XDG_RUNTIME_DIR", folder);
    *address = (struct sockaddr_un){.sun_family = AF_UNIX};
    snprintf(address->sun_path, sizeof address->sun_path, "%s/%016" PRIx64, folder,
             cards ? hash_text(cards) : 0);
    return STATUS_OK;
}

int call_server(char purpose, Greeting *greeting) {
    enum { PATIENCE_SECONDS = 1 };
    struct sockaddr_un address;
    Error ignored;
    if (server_address(false, &address, &ignored) != STATUS_OK) return -1;
    int connection = socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0);
    if (connection < 0) return -1;
    Hello hello = {HELLO_MAGIC, purpose};
    own_build_id(hello.build);
    set_patience(connection, PATIENCE_SECONDS);
    if (connect(connection, (struct sockaddr *)&address, sizeof address) != 0 ||
        !peer_is_same_user(connection) || !send_all(connection, &hello, sizeof hello, -1) ||
        !receive_all(connection, greeting, sizeof *greeting, NULL)) {
        close(connection);
        return -1;
    }
    set_patience(connection, 0);
    greeting->device[sizeof greeting->device - 1] = '\0';
    return connection;
}

bool is_own_build(const uint8_t build[BUILD_ID_BYTES]) {
    uint8_t own[BUILD_ID_BYTES];
    own_build_id(own);
    return memcmp(own, build, sizeof own) == 0;
}
