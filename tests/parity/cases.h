#pragma once

#include <stdbool.h>

typedef struct {
    const char *chain; /* SIZE stands for the image's WxH */
    bool small_only;   /* too costly for the longest images */
} Case;

/* Ended by a NULL chain. */
extern const Case cases[];
