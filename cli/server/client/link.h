/* A command's connection to a server. A process has at most one. */
#pragma once

#include "cli/server/protocol.h"

typedef enum {
    SERVER_ABSENT,
    SERVER_SILENT, /* it listens but does not answer */
    SERVER_STARTING,
    SERVER_READY,
} ServerState;

/* One thread at a time calls the next four, and before any round trip. */

/* Calls a foreground server or, unless `keep_warm` is 0, a background one, which it starts if it `may_start`.
 * It does not wait for the answer. False if there is none to call. */
bool link_open(double keep_warm, bool may_start);
/* Reads the answer. If `waits`, it returns only once the server is no longer starting. */
ServerState link_state(bool waits, Greeting *greeting);
bool link_started_server(void);
void link_close(void);

/* What comes back besides the status. */
typedef struct {
    void *bytes; /* room for those of an ASK_DOWNLOAD */
    size_t size;
    int descriptor; /* set to that of an ASK_SHARED_BLOCK, or to -1 */
} Answer;

/* Sends a message and waits until the server has carried it out. Threads never wait for one another here.
 * A failure of the link or of the server's device is FAULT_SERVER_LOST, and every later round trip repeats
 * that. */
Status link_round_trip(const Bytes *message, Answer *answer, Error *error);
