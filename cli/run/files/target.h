/* Where a chain's results go, and in what format, as the command said it. */
#pragma once

#include "formats/core/encoder.h"

typedef enum {
    NAMED_BY_PATH,     /* OUT: a file, or "-" for standard output; %d in it numbers the images */
    NAMED_BY_TEMPLATE, /* --to: see template.h */
    NAMED_IN_FOLDER,   /* --out-dir: each result has its input's name */
    NAMED_AS_INPUT,    /* --in-place */
} Naming;

typedef struct {
    Naming naming;
    const char *name;        /* the path, template or folder */
    const char *format_name; /* as --format spelt it, which is also the extension that results get; or NULL */
    FormatOptions options;
    bool is_literal; /* a path's %d is part of the name */

    /* Set by target_resolve(). */
    const WriteFormat *format; /* NULL if each result follows its input's format */
    bool format_is_implied;    /* nothing named one, so pictures are Netpbm and arrays are text */
} Target;

/* Chooses the format, and finds the usage errors in the name and the options. It touches no file. */
Status target_resolve(Target *target, Error *error);

/* For a target that follows its inputs' formats: fails if `format` cannot use the option. */
Status check_batch_option(const GivenOption *given, const WriteFormat *format, Error *error);

/* Checks options for a chain that writes nothing: some format must accept each. */
Status check_unused_options(const FormatOptions *options, Error *error);

/* Refuses to write `format` to standard output if that is a terminal and the bytes would not be text. */
Status keep_binary_from_terminal(const Target *target, const WriteFormat *format, Error *error);
