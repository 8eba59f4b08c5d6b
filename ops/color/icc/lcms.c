#include "ops/color/icc/lcms.h"

#include <stdio.h>

struct Lcms lcms;

static Library library = {.purpose = "a colour profile",
                          .soname = "liblcms2.so.2",
                          .package = "liblcms2-2",
                          LIBRARY_FUNCTIONS(LCMS_FUNCTIONS, lcms)};

Status lcms_load(Error *error) {
    return library_load(&library, error);
}

Status describe_profile(const Bytes *icc, char *text, size_t size, Error *error) {
    TRY(lcms_load(error));
    text[0] = '\0';
    cmsHPROFILE profile = lcms.cmsOpenProfileFromMem(icc->data, (cmsUInt32Number)icc->size);
    if (profile) {
        lcms.cmsGetProfileInfoASCII(profile, cmsInfoDescription, "en", "US", text, (cmsUInt32Number)size);
        lcms.cmsCloseProfile(profile);
    }
    if (!text[0]) snprintf(text, size, profile ? "(unnamed)" : "(damaged)");
    return STATUS_OK;
}
