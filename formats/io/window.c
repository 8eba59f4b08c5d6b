#include "formats/io/window.h"

#include <linux/magic.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/statfs.h>
#include <unistd.h>

enum { SMALLEST_WORTH_MAPPING = 16 << 20 };

static int64_t page_start(int64_t offset) {
    return offset - offset % sysconf(_SC_PAGESIZE);
}

void window_open(Window *window, int fd, int64_t start, int64_t size) {
    struct statfs facts;
    if (size < SMALLEST_WORTH_MAPPING || fstatfs(fd, &facts) != 0 || facts.f_type != TMPFS_MAGIC) return;
    /* Not fallocate(), which would find all the pages in one thread. */
    if (ftruncate(fd, start + size) != 0) return;
    int64_t first = page_start(start), length = start + size - first;
    void *bytes = mmap(NULL, (size_t)length, PROT_READ | PROT_WRITE, MAP_SHARED, fd, first);
    if (bytes != MAP_FAILED) *window = (Window){bytes, first, length};
}

bool window_write(const Window *window, int64_t offset, const void *data, size_t size) {
    if (offset < window->start || offset + (int64_t)size > window->start + window->size) return false;
    uint8_t *pages = window->bytes + (page_start(offset) - window->start);
    size_t length = (size_t)(offset - page_start(offset)) + size;
    /* One call is quicker than a fault for each page, and fails where a store would meet SIGBUS. */
    if (madvise(pages, length, MADV_POPULATE_WRITE) != 0) return false;
    memcpy(window->bytes + (offset - window->start), data, size);
    /* The pages stay in the file, and stop counting as the process's memory. */
    madvise(pages, length, MADV_DONTNEED);
    return true;
}

void window_close(Window *window) {
    if (window->bytes) munmap(window->bytes, (size_t)window->size);
    *window = (Window){0};
}
