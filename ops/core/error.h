/* Errors are a status and a message that the caller owns. */
#pragma once

/* The values are the command's exit statuses. */
typedef enum { STATUS_OK, STATUS_FAILED, STATUS_USAGE, STATUS_NO_GPU } Status;

/* The failures after which the work can be done another way. */
typedef enum {
    FAULT_OTHER,
    FAULT_DECLINED,    /* a codec on the card leaves this file to the format's library */
    FAULT_CARD_FULL,   /* this image does not fit on the card, or in pinned memory */
    FAULT_DEVICE_LOST, /* CUDA has failed for good, so no later image in this process can use it */
    FAULT_SERVER_LOST, /* the server has gone or failed, but this process may still start CUDA for itself */
} Fault;

typedef struct {
    char file[1024]; /* empty unless the failing code knows better than its caller */
    char cause[1024];
    Fault fault;
} Error;

void error_set(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));
void error_blame(Error *error, const char *file);

/* A file's name as a message shows it. It is quoted if it has control characters, which are escaped, or blanks
 * at an end. A long one loses its middle, so that a cause with three names still has room for its reason. */
typedef struct {
    char text[304];
} ShownName;

ShownName show_name(const char *name);

#define FAIL(error, ...) (error_set(error, __VA_ARGS__), (Status)STATUS_FAILED)
#define FAIL_USAGE(error, ...) (error_set(error, __VA_ARGS__), (Status)STATUS_USAGE)
#define FAIL_MEMORY(error) FAIL(error, "out of memory")

#define TRY(call)                                                                                              \
    do {                                                                                                       \
        Status tried = (call);                                                                                 \
        if (tried != STATUS_OK) return tried;                                                                  \
    } while (0)
