/* What `info --all` adds to a report: frames, resolution, profile and the common EXIF fields. */
#pragma once

#include "cli/run/observer.h"

typedef enum {
    DETAILS_AS_LINES,   /* an indented line for each that is known */
    DETAILS_AS_MEMBERS, /* of a JSON object, each after a comma */
    DETAILS_AS_CELLS,   /* of CSV, each after a comma; one that is not known is empty */
    DETAILS_AS_HEADER,  /* their names, for those cells */
} DetailsStyle;

/* Appends nothing unless the report is of `info --all`. It fails if a library is missing or memory runs out. */
Status append_details(const Report *report, DetailsStyle style, Bytes *out, Error *error);
