/* Typed options. One table drives both parsing and help. */
#pragma once

#include "ops/core/error.h"
#include "ops/core/numbers.h"

typedef struct Option Option;

/* Stores `text` in `field`, or leaves a message that says what was expected. */
typedef Status (*OptionParser)(const Option *option, const char *text, void *field, Error *error);

/* A table ends with an entry that has no help. */
struct Option {
    const char *name;  /* without dashes; NULL for an argument that is given by position */
    char letter;       /* 0 for none */
    const char *value; /* its name in the help; NULL for a flag, whose field is a bool */
    OptionParser parse;
    size_t offset; /* of the field in the parameters */
    double min, max;
    const char *const *choices; /* ended by NULL */
    const char *help;
};

/* Returns NULL if `table`, which may itself be NULL, has no option of that name. */
const Option *option_named(const Option *table, const char *name);
/* Parses `text` into the option's field of `values`, or sets a flag. A message names the option and the text.
 */
Status option_store(const Option *option, const char *text, void *values, Error *error);

Status parse_integer(const Option *option, const char *text, void *field, Error *error); /* int64_t */
Status parse_real(const Option *option, const char *text, void *field, Error *error);    /* double */
Status parse_choice(const Option *option, const char *text, void *field, Error *error);  /* int, the index */
Status parse_text(const Option *option, const char *text, void *field, Error *error);    /* const char * */

/* Reads decimal digits and steps past them. False if there are none or they overflow. */
bool scan_whole_number(const char **text, int64_t *value);
/* The same for a decimal number, which may have a sign, a point and an exponent. */
bool scan_real(const char **text, double *value);
