/* Changes to a file that write_file() made. */
#include <string.h>

#include "tests/sweeps/jpeg_decode/files.h"

enum { FIRST_RESTART = 0xd0, START_OF_SCAN = 0xda, QUANTISER = 0xdb };

static size_t segment_end(const Bytes *file, size_t at) {
    return at + 2 + (size_t)(file->data[at + 2] << 8 | file->data[at + 3]);
}

static size_t scan_start(const Bytes *file) {
    size_t at = 2;
    while (file->data[at + 1] != START_OF_SCAN)
        at = segment_end(file, at);
    return segment_end(file, at);
}

/* The first marker from `at` on, in a scan that has its end marker. */
static size_t next_marker(const Bytes *file, size_t at) {
    while (file->data[at] != 0xff || file->data[at + 1] == 0)
        at++;
    return at;
}

static void replace(Bytes *file, size_t at, size_t removed, const void *added, size_t count) {
    Bytes edited = {0};
    bytes_append(&edited, file->data, at);
    bytes_append(&edited, added, count);
    bytes_append(&edited, file->data + at + removed, file->size - at - removed);
    bytes_free(file);
    *file = edited;
}

void add_fill_bytes(Bytes *file, Random *random) {
    uint8_t fill[70];
    memset(fill, 0xff, sizeof fill);
    for (size_t at = scan_start(file); at < file->size;) {
        size_t count = (size_t)random_below(random, random_below(random, 8) ? 3 : sizeof fill);
        at = next_marker(file, at);
        replace(file, at, 0, fill, count);
        at += count + 2 + file->size / 64;
        if (at + 2 > file->size) break;
    }
}

void add_trailer(Bytes *file, Random *random) {
    Bytes preview = {0};
    if (random_below(random, 2)) bytes_append(&preview, file->data, file->size);
    for (int left = random_below(random, random_below(random, 4) ? 40 : 40000); left > 0; left--)
        bytes_append(&preview, &(uint8_t){(uint8_t)random_below(random, 256)}, 1);
    replace(file, file->size, 0, preview.data ? preview.data : file->data, preview.size);
    bytes_free(&preview);
}

void damage(Bytes *file, Random *random) {
    size_t start = scan_start(file), end = file->size - 2;
    size_t at = start + (size_t)random_below(random, (int64_t)(end - start)), marker = next_marker(file, at);
    size_t length =
        1 + (size_t)random_below(random, min64(random_below(random, 2) ? 2 : 3000, (int64_t)(end - at)));
    uint8_t byte = (uint8_t)random_below(random, 256), restart[] = {0xff, FIRST_RESTART + byte % 8};
    switch (random_below(random, 15)) {
    case 0:
        file->size = at;
        break;
    case 1:
        file->size = end + byte % 2;
        break;
    case 2:
        replace(file, at, end - at, "", 0);
        break;
    case 3:
        replace(file, at, length, "", 0);
        break;
    case 4:
        replace(file, at, 0, file->data + at, length);
        break;
    case 5:
        memset(file->data + at, byte % 3 == 0 ? 0 : byte % 3 == 1 ? 0xff : byte, length);
        break;
    case 6:
        replace(file, at, 0, restart, 2);
        break;
    case 7:
        replace(file, marker, 2, "", 0);
        break;
    case 8:
        file->data[marker + 1] = byte % 2 ? restart[1] : byte;
        break;
    case 9:
        replace(file, marker, 0, &byte, 1);
        break;
    case 10:
        replace(file, marker, 0, restart, 2);
        break;
    case 11:
        replace(file, at, 0, "\xff\xff\0", 3);
        break;
    case 12:
        file->data[random_below(random, (int64_t)start)] ^= (uint8_t)(1 << byte % 8);
        break;
    default:
        file->data[at] ^= (uint8_t)(1 << byte % 8);
    }
}

void amplify(Bytes *file, Random *random) {
    int factor = 2 + random_below(random, random_below(random, 2) ? 4 : 40),
        one_in = 1 + random_below(random, 8);
    for (size_t at = 2; file->data[at + 1] != START_OF_SCAN; at = segment_end(file, at)) {
        if (file->data[at + 1] != QUANTISER) continue;
        for (size_t i = at + 5; i < segment_end(file, at); i++)
            if (random_below(random, one_in) == 0) file->data[i] = (uint8_t)min64(file->data[i] * factor, 255);
    }
}
