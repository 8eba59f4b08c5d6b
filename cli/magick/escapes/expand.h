/* Patterns with % and \ escapes, as -format, -label and -annotate take them. */
#pragma once

#include "cli/magick/escapes/property.h"

/* The tables of properties, ended by NULL. */
extern const Property *const property_tables[];

/* Refuses an escape that is not supported, and a pattern that names a file with '@'. It stores the text. */
Status parse_pattern(const Option *option, const char *text, void *field, Error *error);

bool has_escape(const char *text);

/* Fills in a checked pattern for one image. The text is the session's. */
Status expand_for_image(Session *session, ListedImage *image, const char *pattern, const Style *style,
                        const char **text, Error *error);

/* Appends what info: prints for the current list: the -format pattern, or a summary line, for each image. */
Status describe_list(Session *session, const Style *style, Bytes *out, Error *error);
