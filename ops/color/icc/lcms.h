/* Little CMS, which is loaded on first use. */
#pragma once

#include <lcms2.h>

#include "ops/core/bytes.h"
#include "ops/core/library.h"

/* clang-format off */
#define LCMS_FUNCTIONS(X) \
    X(cmsBuildParametricToneCurve) X(cmsCloseProfile) X(cmsCreateGrayProfile) X(cmsCreateRGBProfile) \
    X(cmsCreateTransform) X(cmsCreateXYZProfile) X(cmsD50_xyY) X(cmsDeleteTransform) X(cmsDoTransform) \
    X(cmsEvalToneCurveFloat) X(cmsFreeToneCurve) X(cmsIsTag) X(cmsMLUalloc) X(cmsMLUfree) X(cmsMLUsetASCII) \
    X(cmsOpenProfileFromMem) X(cmsReadTag) X(cmsReverseToneCurve) X(cmsSaveProfileToMem) X(cmsWriteTag) \
    X(cmsGetProfileInfoASCII)
/* clang-format on */

extern struct Lcms { LCMS_FUNCTIONS(LIBRARY_POINTER) } lcms;

/* Makes the functions above usable. It fails, naming the package, if the library is missing. */
Status lcms_load(Error *error);

/* Fills `text` with the profile's description, or with "(unnamed)" or "(damaged)". */
Status describe_profile(const Bytes *icc, char *text, size_t size, Error *error);
