/* Seeded JPEG files, written by libjpeg-turbo, and things that happen to files afterwards. */
#pragma once

#include "ops/core/bytes.h"

typedef struct {
    uint64_t state;
} Random;

/* From 0 to `limit` - 1. */
int random_below(Random *random, int64_t limit);

typedef enum { CONTENT_PHOTO, CONTENT_NOISE, CONTENT_SATURATED, CONTENT_PAGE, CONTENT_FLAT, CONTENTS } Content;

typedef enum {
    TABLES_STANDARD,
    TABLES_OPTIMISED,
    TABLES_SHARED,  /* one pair for all components */
    TABLES_CROSSED, /* the two chroma components differ */
    TABLES_LONG,    /* AC code words of 11 to 16 bits only */
    TABLES_OMITTED, /* the standard ones, left out as in Motion JPEG */
    TABLE_KINDS
} Tables;

/* All but the first must take the CPU's way. */
typedef enum {
    CODING_BASELINE,
    CODING_PROGRESSIVE,
    CODING_ARITHMETIC,
    CODING_RGB,
    CODING_CMYK,
    CODING_THREE_SCANS,
    CODINGS
} Coding;

typedef struct {
    int width, height;
    int sampling; /* a hex digit for each component's factor across, and one for down: 0x221111; gray is 0x11 */
    int quality;
    bool has_wide_steps; /* the quantiser's may pass 255 */
    int restart_interval;
    Content content;
    Tables tables;
    Coding coding;
} FileKind;

/* An ordinary file of up to `max_side` pixels each way. */
FileKind random_kind(Random *random, int max_side);

/* The caller frees the bytes. */
Bytes write_file(const FileKind *kind, Random *random);

/* A gray file of `side` x `side` blocks, in which a decoder that starts at a guess never falls into step. */
Bytes write_file_without_landmarks(int side, Random *random);

/* These leave a file ordinary. */
void add_fill_bytes(Bytes *file, Random *random);
void add_trailer(Bytes *file, Random *random);

/* Harms the file in one of many ways. It may happen to stay valid. */
void damage(Bytes *file, Random *random);

/* Raises steps of the quantiser, so that coefficients lie on either side of what a picture can have. */
void amplify(Bytes *file, Random *random);
