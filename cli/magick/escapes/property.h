/* The facts about an image that a % escape can print. */
#pragma once

#include <string.h>

#include "cli/magick/images/evaluate.h"

enum { STATISTIC_MEAN, STATISTIC_DEVIATION, STATISTIC_MIN, STATISTIC_MAX, STATISTIC_OPAQUE, STATISTIC_COUNT };

/* An image that is being asked about. Start with the first five members set, and the rest zero. */
typedef struct {
    Session *session;
    ListedImage *image;
    const Style *style;
    int64_t index, count; /* in its list */
    bool is_described, has_blocks;
    Description description;            /* free its metadata afterwards */
    double statistics[STATISTIC_COUNT]; /* all from one histogram, once `is_measured` */
    bool is_measured;
} Subject;

/* `key` is the property's letter, or else one that tells apart the properties that share the function. */
typedef Status (*PropertyPrinter)(Subject *subject, int key, Bytes *out, Error *error);

/* A table ends with an entry that has no printer. */
typedef struct {
    const char *letters; /* each is a property, as in %w */
    const char *name;    /* as in %[width]; it is the first letter's if there are letters */
    PropertyPrinter print;
    const char *help; /* NULL to share a row of the manual with the entry before */
    int key;          /* for a property without a letter */
} Property;

static inline bool is_from(const Subject *subject, const char *format_name) {
    return strcmp(subject->image->source->format_name, format_name) == 0;
}

/* Fills in `subject->description`, unless that has been done. */
static inline Status describe(Subject *subject, bool needs_blocks, Error *error) {
    if (subject->is_described && (subject->has_blocks || !needs_blocks)) return STATUS_OK;
    TRY(describe_image(subject->session, subject->image, needs_blocks, &subject->description, error));
    apply_density(subject->style, &subject->description.metadata);
    subject->is_described = true;
    subject->has_blocks = needs_blocks;
    return STATUS_OK;
}
