/* Opens a heavy library when it is first needed, so that commands which do not use it start quickly.
 *
 *     #define GIFLIB_FUNCTIONS(X) X(DGifOpen) X(DGifGetLine)
 *     static struct { GIFLIB_FUNCTIONS(LIBRARY_POINTER) } giflib;
 *     static Library library = {.purpose = "GIF", .soname = "libgif.so.7", .package = "libgif7",
 *                               LIBRARY_FUNCTIONS(GIFLIB_FUNCTIONS, giflib)};
 *
 * After library_load(&library, error) has succeeded, call giflib.DGifOpen() as you would DGifOpen(). */
#pragma once

#include <stdatomic.h>

#include "ops/core/error.h"

typedef struct {
    const char *purpose; /* what needs the library; a message starts with it */
    const char *soname;  /* of the version whose header we are compiled with; one whole string, for make-deb */
    const char *package; /* Debian's name for it */
    const char *const *names; /* of its functions, ending with NULL */
    void *pointers;           /* a struct of one pointer for each name, in the same order */
    void (*prepare)(void);    /* optional: runs once, before any other use; it must not load a library */
    atomic_bool is_loaded;
} Library;

#define LIBRARY_POINTER(name) __typeof__(name) *(name);
#define LIBRARY_NAME(name) #name,
#define LIBRARY_FUNCTIONS(list, into)                                                                          \
    .names = (const char *const[]){list(LIBRARY_NAME) NULL}, .pointers = &(into)

/* Fills in the library's pointers, once, from any thread; they stay valid until the process ends. It fails,
 * naming the package, if the library or one of the functions is missing. */
Status library_load(Library *library, Error *error);
