#pragma once

#include <stdbool.h>

typedef struct {
    const char *chain;                           /* SIZE stands for the image's WxH */
    bool small_only;                             /* too costly for the longest images */
    enum { PICTURES, INTEGERS, NUMBERS } inputs; /* the last two add arrays to the pictures */
    bool sparse;                                 /* so costly that it gets only some of the inputs */
} Case;

/* Ended by a NULL chain. */
extern const Case cases[];
