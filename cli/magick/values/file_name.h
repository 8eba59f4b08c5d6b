/* The names of images: FORMAT:PATH[SELECTION], xc:COLOUR, info:, null: and mpr:NAME. */
#pragma once

#include "cli/magick/values/defines.h"
#include "cli/magick/values/geometry.h"
#include "formats/core/encoder.h"

typedef enum { NAME_OF_FILE, NAME_OF_CANVAS, NAME_OF_INFO, NAME_OF_NOTHING, NAME_IN_MEMORY } NameKind;

typedef struct {
    NameKind kind;
    const char *path; /* what follows any prefix; "-" is a standard stream */
    size_t length;    /* of the path, without a selection */

    /* Of an input. */
    const char *pages; /* the list of indexes in brackets, or NULL */
    Geometry geometry; /* or else the size or rectangle in brackets */
    Color color;       /* of a canvas */

    /* Of an output. */
    const WriteFormat *format; /* NULL for that of the image's own file */
    PngKind png;
    bool is_bmp3, is_progressive;
    bool is_literal; /* a %d in the path is not a place for a number */
} FileName;

/* These store a FileName, and refuse whatever would fetch a URL, run a program or read a list of names. */
Status parse_input_name(const Option *option, const char *text, void *field, Error *error);
Status parse_output_name(const Option *option, const char *text, void *field, Error *error);

/* How the keys of -set start that an output's name may hold, as in %[filename:stem]. */
#define NAME_KEY "filename:"
/* Returns what follows such an escape at the start of `text`, or NULL if there is none. */
const char *after_name_escape(const char *text);

/* Sets the format of an output from a prefix or an extension of `length` characters. */
Status choose_output_format(FileName *name, const char *text, size_t length, Error *error);
