/* --webp: the fine settings of libwebp's encoder, by the names that libwebp gives them. */
#pragma once

#include "formats/webp/webp_library.h"
#include "ops/core/option.h"

enum { MAX_WEBP_SETTINGS = 32 };

/* Zeros leave every setting as it is. */
typedef struct {
    bool is_given[MAX_WEBP_SETTINGS];
    double values[MAX_WEBP_SETTINGS];
} WebpSettings;

/* Parses NAME=VALUE pairs, with commas between them, into a WebpSettings. A name alone means true. */
Status parse_webp_settings(const Option *option, const char *text, void *field, Error *error);

/* Stores in `config` the settings that were given. */
void apply_webp_settings(const WebpSettings *settings, WebPConfig *config);
