#pragma once

#include <stdbool.h>

typedef struct {
    const char *chain; /* SIZE stands for the image's WxH */
    bool small_only;   /* too costly for the longest images */
    /* The pictures; with arrays of integers; with all arrays; or with images of int32 and float32. */
    enum { PICTURES, INTEGERS, NUMBERS, IMAGES } inputs;
    bool sparse; /* so costly that it gets only some of the inputs */
} Case;

/* Ended by a NULL chain. */
extern const Case cases[];
