/* Fields of a TIFF directory, copied without being understood. libtiff has a calling convention for each tag,
 * which differs between its versions, so tags that are only carried along are read here instead.
 *
 * A list of fields is a Bytes, with every number in the host's byte order. */
#pragma once

#include "formats/io/input.h"

typedef struct {
    uint16_t tag, type; /* the type is a TIFFDataType */
    uint32_t count;
    const void *values; /* aligned, and followed by a zero byte, so that text is a C string */
} TiffField;

/* A TIFF file, or a block of EXIF data, that starts at an input's cursor. */
typedef struct {
    Input *input;
    int64_t size;
    bool big_endian, is_bigtiff;
} TiffSource;

void tiff_fields_add(Bytes *list, TiffField field);
/* Steps through a list. `at` starts at 0. Returns false at the end. */
bool tiff_fields_next(const Bytes *list, size_t *at, TiffField *field);
/* Returns the field with this tag and type; its count is 0 and its values are "" if there is none. */
TiffField tiff_fields_find(const Bytes *list, uint16_t tag, uint16_t type);

/* Adds the wanted fields of the directory at `offset`, up to `limit` bytes of them. Damaged ones are passed
 * over. A pointer to another directory is given as a TIFF_LONG, if it fits one. */
void tiff_fields_read(const TiffSource *source, uint64_t offset, bool (*is_wanted)(uint16_t tag), size_t limit,
                      Bytes *list);

/* Appends the list as a directory, followed by its values, for a file in the host's byte order in which `out`
 * starts at `base`. The tags must ascend. Returns the directory's offset in that file. */
uint64_t tiff_fields_format(const Bytes *list, bool is_bigtiff, uint64_t base, Bytes *out);
