/* ImageMagick's list of images. An image here is a promise: where its pixels come from, and the actions that
 * are still to be done to them. evaluate.h turns promises into recipes when a result is needed, so a plain
 * command is one pass from its input to its output. */
#pragma once

#include <sys/stat.h>

#include "cli/magick/action.h"
#include "cli/run/runner.h"
#include "formats/core/decoder.h"
#include "formats/jpeg/jpeg_quality.h"

enum { MAX_PARENTHESES = 64 };

/* How the path starts under which a pipe has been copied. */
#define STREAM_PATH "/proc/self/fd/"

/* The actions that wait for an image, last first. Links never change, so clones share them. */
typedef struct Link {
    const struct Link *before;
    const Action *action;
    int length;
} Link;

/* The texts that -set has given an image, last first. Clones share them too. */
typedef struct Note {
    const struct Note *before;
    const char *key, *text;
} Note;

/* What the header of an input said of one of its images. */
typedef struct {
    const char *typed; /* the name in the command */
    const char *name;  /* of the file */
    const char *path;  /* to open; it differs from the name for a pipe. NULL for a canvas. */
    const char *format_name;
    struct stat file;
    int64_t page;
    bool hides_images; /* the file holds more than gpuimg reads, as an animated PNG does */
    Shape shape;
    Metadata metadata; /* without its blocks of bytes */
    StoredForm stored;
} Source;

/* 0 unless it is a JPEG. */
static inline int quality_of(const Source *source) {
    return jpeg_estimate_quality(source->metadata.jpeg_channels, source->shape.channels > 1);
}

typedef struct {
    const Source *source; /* a result of several images has the first one's */

    /* The pixels come from `op` if there is one, else from `held` if there is one, else from the file. */
    const Op *op;
    const void *params;
    Color background;
    Operand *held; /* the op's operand, or else the images in memory of which this is number `index` */
    int64_t index;
    const Link *chain;

    int64_t scene; /* its number in a numbered name */
    const char *label;
    const Note *notes;
    const Geometry *placement; /* for -composite, or NULL */
    bool is_indexed;           /* its colours are those of a palette, which a PNG or BMP keeps */
    bool is_bitmap;            /* its file or -type gave it one bit a pixel, and that is still enough */
    bool was_made_gray, was_converted, was_commented;
} ListedImage;

/* Its pixels are sRGB from the start, but a script takes them for CMYK until it has converted them. */
static inline bool counts_as_cmyk(const ListedImage *image) {
    return image->source->stored.is_cmyk && !image->was_converted;
}

/* Is shown a report while its stage exists. */
typedef Status (*Inspector)(const Report *report, void *context, Error *error);

struct Session {
    Runner *runner;
    ListedImage *images; /* of all open lists, the outermost first */
    int64_t count, capacity;
    int64_t starts[MAX_PARENTHESES + 2]; /* where each list begins; an image may be alone in one more */
    int depth;
    Bytes blocks, operands, descriptors; /* what the session owns */
    Bytes stored;                        /* the images of mpr:, which store.h keeps */
    void *filled_in_names;               /* a search tree of the outputs that %[filename:KEY] has named */
    Inspector inspect;                   /* of the recipe that is running */
    void *inspected;
};

typedef struct {
    ListedImage *at; /* it moves when an image is added */
    int64_t count;
} ImageList;

/* The images since the last open parenthesis. */
ImageList current_list(const Session *session);
Status add_image(Session *session, ListedImage image, Error *error);
/* Replaces `count` images of the current list, from its number `first`, with `new_count` others. */
Status replace_images(Session *session, int64_t first, int64_t count, const ListedImage *images,
                      int64_t new_count, Error *error);

static inline bool is_in_file(const ListedImage *image) {
    return !image->op && !image->held;
}

/* These give memory that lasts until the session is cleared, or NULL if there is none. */
void *session_copy(Session *session, const void *data, size_t size);
char *session_text(Session *session, const char *text, size_t length);
Operand *session_operand(Session *session);

/* Frees the pixels that are held. No image that needs them may be left. */
void session_drop_pixels(Session *session);
/* Frees everything, and leaves the list empty. */
void session_clear(Session *session);
