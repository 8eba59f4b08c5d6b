#include "ops/color/icc/lcms.h"

struct Lcms lcms;

static Library library = {.purpose = "a colour profile",
                          .soname = "liblcms2.so.2",
                          .package = "liblcms2-2",
                          LIBRARY_FUNCTIONS(LCMS_FUNCTIONS, lcms)};

Status lcms_load(Error *error) {
    return library_load(&library, error);
}
