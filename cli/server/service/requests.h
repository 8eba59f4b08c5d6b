/* Turns the requests of one message into calls on the real back end. */
#pragma once

#include <stdatomic.h>

#include "cli/server/service/loans.h"

typedef struct {
    const Backend *backend;
    Loans *loans;
    const atomic_bool *is_cancelled;
    uint8_t *next, *end; /* the requests that remain */
    Reply *reply;        /* it gets the first failure */
    uint8_t *download;   /* room for MAX_INLINE_BYTES */

    /* Set by carry_out_requests(). */
    int64_t download_size;
    int descriptor; /* for the reply, or -1; borrowed */
    void *stream;
    Buffer scratch;
} RequestList;

/* Returns once the device has finished. False if the list was cancelled or makes no sense. */
bool carry_out_requests(RequestList *list);
