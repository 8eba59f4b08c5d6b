#include "formats/tiff/tiff_library.h"

#if HAVE_TIFF
#include <dlfcn.h>
#include <pthread.h>

/* The version whose header we were compiled with. */
#if TIFFLIB_VERSION >= 20221213
#define SONAME "libtiff.so.6"
#else
#define SONAME "libtiff.so.5"
#endif

struct Libtiff libtiff;
static Error load_error;
static _Thread_local char last_message[256];

__attribute__((format(printf, 2, 0))) static void keep_message(const char *module, const char *format,
                                                               va_list arguments) {
    vsnprintf(last_message, sizeof last_message, format, arguments);
}

static void load(void) {
    void *library = dlopen(SONAME, RTLD_LAZY);
    bool found = library != NULL;
#define LOAD_FUNCTION(name) found = found && (libtiff.name = dlsym(library, "TIFF" #name)) != NULL;
    LIBTIFF_FUNCTIONS(LOAD_FUNCTION)
    if (!found) {
        error_set(&load_error, "TIFF needs libtiff; install it (%s)", dlerror());
        return;
    }
    libtiff.SetErrorHandler(keep_message);
    libtiff.SetWarningHandler(NULL);
}

Status libtiff_load(Error *error) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return load_error.cause[0] ? FAIL(error, "%s", load_error.cause) : STATUS_OK;
}

const char *libtiff_message(void) {
    return last_message[0] ? last_message : "libtiff gives no reason";
}
#endif
