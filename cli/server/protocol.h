/* What a command and the server say to each other.
 *
 * The command does all reading, planning and writing itself, and borrows only the device. The server therefore
 * opens no file for a client, and no client waits for another.
 *
 * A command connects, sends a Hello and gets a Greeting. From then on that connection only carries channels to
 * the server, each as one byte with a socket attached, and its end tells the server that the command has gone.
 * On a channel, the command sends a list of requests and gets one Reply when all of them are done. Nothing is
 * left on a channel between two such round trips, so any thread may use any idle one. */
#pragma once

#include "ops/engine/op.h"

/* The layout of the next two structs must never change, so that any version can list and stop any other. */
enum { BUILD_ID_BYTES = 32 };
enum { HELLO_WORK = 'w', HELLO_LOOK = 'l', HELLO_STOP = 's' };
#define HELLO_MAGIC "gpuimg"

typedef struct {
    char magic[7], purpose;
    uint8_t build[BUILD_ID_BYTES];
} Hello;

/* While its device is starting, the server sends a client one of these every so often, as a sign of life. */
typedef struct {
    uint8_t build[BUILD_ID_BYTES];
    int32_t process, clients, has_gpu, megabytes_lent;
    char device[120]; /* empty while it is starting */
    int32_t megabytes_cached;
    float idle_seconds; /* after which the server leaves; 0 for never */
} Greeting;

/* The rest passes only between two processes of one build and one user, so structs go as they are. */

/* The client numbers its blocks, from 1. The server allocates each when a request first names it. */
typedef struct {
    int64_t block, block_size, offset;
} Place;

enum { NO_BLOCK = 0 };

/* A message is this, then the requests, then the numbers of the blocks that the client has finished with. */
typedef struct {
    int64_t request_bytes, returned_blocks;
} MessageHeader;

/* After a failure, the server carries out only the uploads. The others would damage what a retry needs. */
typedef enum {
    ASK_DEVICE_BLOCK, /* allocates `to` now */
    ASK_SHARED_BLOCK, /* allocates `to` in pinned host memory; the reply carries a descriptor to map */
    ASK_COPY,
    ASK_COPY_IN,  /* an upload from a shared block */
    ASK_UPLOAD,   /* `size` bytes follow */
    ASK_DOWNLOAD, /* `size` bytes follow the reply, if that is good; there is at most one in a message */
    ASK_RUN,      /* a RunRequest follows, then `size` bytes of parameters */
} Ask;

/* Each request, and each thing that follows one, is padded to a multiple of this. */
enum { MESSAGE_ALIGNMENT = 16 };

/* Larger copies go through a shared block, which is quicker than a socket. */
enum { MAX_INLINE_BYTES = 256 << 10 };

typedef struct {
    int64_t ask, size;
    Place to, from;
} Request;

typedef struct {
    int64_t op; /* as op_to_number() gives it */
    Stage stage;
    RowRange in_rows, out_rows;
    Place in, out, table, note, operand;
    int64_t threads;
} RunRequest;

typedef struct {
    int64_t status;
    Error error;
} Reply;

/* Two processes of one build hold an op at different addresses, but equally far from any other constant. */
static inline int64_t op_to_number(const Op *op) {
    return (intptr_t)op - (intptr_t)&host_memory;
}

static inline const Op *op_from_number(int64_t number) {
    return (const Op *)((intptr_t)&host_memory + number); /* NOLINT(performance-no-int-to-ptr) */
}
