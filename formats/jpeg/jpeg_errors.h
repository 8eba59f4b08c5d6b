/* Turns libjpeg's errors, which would end the process, into a longjmp with our message set. */
#pragma once

#include <setjmp.h>
#include <stdio.h>

#include <jpeglib.h>

#include "ops/core/error.h"

typedef struct {
    struct jpeg_error_mgr base;
    jmp_buf escape;
    Error *error;
} JpegErrors;

/* Returns what a libjpeg object's `err` should be. Warnings are passed over. */
struct jpeg_error_mgr *jpeg_errors_open(JpegErrors *errors);

/* Opens every function that calls libjpeg: if the library fails, that function returns STATUS_FAILED. */
#define JPEG_CATCH(errors, target)                                                                             \
    (errors)->error = (target);                                                                                \
    if (setjmp((errors)->escape) != 0) return STATUS_FAILED

/* TRY, for code that runs below a JPEG_CATCH and returns no status. `call` must leave its message in
 * `errors->error`. */
#define JPEG_TRY(errors, call)                                                                                 \
    do {                                                                                                       \
        if ((call) != STATUS_OK) longjmp((errors)->escape, 1);                                                 \
    } while (0)

/* Fails with the library's latest error or warning as the message. */
Status jpeg_failure(j_common_ptr jpeg, Error *error);
