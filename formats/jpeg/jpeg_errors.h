/* Turns libjpeg's errors, and its warnings of lost pixels, into a longjmp with our message set. */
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

struct jpeg_error_mgr *jpeg_errors_open(JpegErrors *errors);

/* Opens every function that calls libjpeg. */
#define JPEG_CATCH(errors, target)                                                                             \
    (errors)->error = (target);                                                                                \
    if (setjmp((errors)->escape) != 0) return STATUS_FAILED
