/* The EXIF fields that people ask about, as text. */
#pragma once

#include "ops/core/metadata.h"

enum { EXIF_FIELD_COUNT = 14 };

typedef struct {
    const char *name; /* one lower-case word, such as "model" or "focal_length" */
    char value[256];  /* text is as the file has it, so it may hold any byte but zero; empty if unknown */
    bool is_number;   /* `value` is a plain decimal number */
} Field;

/* Fills in these, whether the image has them or not: make, model, lens, taken, exposure (seconds), f_number,
 * iso, focal_length (mm), artist, copyright, description, software, latitude and longitude (degrees, negative
 * to the south and west). It fails if libexif is needed and missing, or memory runs out. */
Status exif_fields(const Metadata *metadata, Field fields[EXIF_FIELD_COUNT], Error *error);
