/* The server that a command starts, so that the commands after it find the GPU warm. It is this program, run as
 * `gpuimg serve --background`. `keep_warm` is the number of idle seconds after which it leaves. */
#pragma once

#include "ops/core/numbers.h"

typedef struct {
    char text[80];
} Reason;

/* False, with the reason, where a command should neither start a background server nor use one. */
bool background_server_is_allowed(double keep_warm, Reason *why_not);

typedef enum { START_FAILED, STARTED_HERE, STARTED_ELSEWHERE } StartOutcome;

/* Returns once the server can be called, long before its device is ready. */
StartOutcome start_background_server(double keep_warm);

/* For a command that a warm GPU would have sped up. The second of two in a row starts a server. */
void wish_for_background_server(double keep_warm);

/* For a background server that cannot have the card. Commands then start no other for a while. */
void discourage_background_servers(void);
