/* What a command and the server say to each other.
 *
 * The command does all reading, planning and writing itself, and borrows only the device: these messages are
 * the Backend interface. The server therefore opens no file for a client, and no client waits for another. */
#pragma once

#include "ops/engine/op.h"

/* The first exchange. Its layout must never change, so that any two versions can tell that they differ. */
enum { BUILD_ID_BYTES = 32 };
enum { HELLO_WORK = 'w', HELLO_LOOK = 'l', HELLO_STOP = 's' };
#define HELLO_MAGIC "gpuimg"

typedef struct {
    char magic[7], purpose;
    uint8_t build[BUILD_ID_BYTES];
} Hello;

typedef struct {
    uint8_t build[BUILD_ID_BYTES];
    int32_t process, clients, has_gpu, megabytes_lent;
    char device[128];
} Greeting;

/* The rest passes only between two processes of one build and one user, so structs go as they are. */
typedef enum {
    /* On the first connection; each gets a Reply. */
    ASK_DEVICE_BLOCK,
    ASK_SHARED_BLOCK, /* the reply carries a descriptor to map */
    ASK_RELEASE,
    ASK_STREAM, /* the reply carries the stream's own connection */
    /* On a stream's connection. The first failure skips the requests up to the next that gets a Reply. */
    ASK_COPY,
    ASK_UPLOAD,   /* `size` bytes follow */
    ASK_RUN,      /* a RunRequest follows, then the op's parameters */
    ASK_DOWNLOAD, /* gets a Reply and, if that is good, `size` bytes */
    ASK_WAIT,     /* gets a Reply; with a `size` of KEEP_FAILURE, the next one repeats any failure */
} Ask;

enum { MAX_BLOCKS = 8192, NO_BLOCK = -1, KEEP_FAILURE = 1 };

typedef struct {
    int64_t block, offset;
} Place;

typedef struct {
    int64_t ask, size;
    Place to, from;
} Request;

typedef struct {
    int64_t op; /* its distance from settings_options, which is the same in both processes */
    Stage stage;
    RowRange in_rows, out_rows;
    Place in, out, table, note, operand;
    int64_t threads;
} RunRequest;

typedef struct {
    int64_t status, block;
    Error error;
} Reply;

void own_build_id(uint8_t id[BUILD_ID_BYTES]);

/* Each is false if the peer has gone. `descriptor` is -1, or NULL, for none. */
bool send_all(int socket, const void *data, size_t size, int descriptor);
bool receive_all(int socket, void *data, size_t size, int *descriptor);

bool peer_is_same_user(int socket);
/* Limits each send and receive; 0 for no limit. */
void set_patience(int socket, int seconds);
