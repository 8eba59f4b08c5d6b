#include "ops/core/library.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdbool.h>
#include <string.h>

static bool find_functions(const Library *library) {
    void *handle = dlopen(library->soname, RTLD_LAZY);
    if (!handle) return false;
    for (size_t i = 0; library->names[i]; i++) {
        void *function = dlsym(handle, library->names[i]);
        if (!function) return false;
        memcpy((char *)library->pointers + i * sizeof function, &function, sizeof function);
    }
    return true;
}

static Status load(Library *library, Error *error) {
    if (!find_functions(library))
        return FAIL(error, "%s needs %s; install the package %s (%s)", library->purpose, library->soname,
                    library->package, dlerror());
    if (library->prepare) library->prepare();
    library->is_loaded = true;
    return STATUS_OK;
}

Status library_load(Library *library, Error *error) {
    static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
    if (library->is_loaded) return STATUS_OK;
    pthread_mutex_lock(&lock);
    Status status = library->is_loaded ? STATUS_OK : load(library, error);
    pthread_mutex_unlock(&lock);
    return status;
}
