#include "ops/color/icc/standard.h"

#include <stdio.h>
#include <string.h>

#include "ops/color/icc/lcms.h"

enum { HEADER_SIZE = 128, COLOR_SPACE_AT = 16, DATE_AT = 24 };

static const struct {
    const char *name;
    cmsCIExyY white;
    cmsCIExyYTRIPLE corners;
} gamuts[] = {
    [GAMUT_SRGB] = {"sRGB", {.3127, .329, 1}, {{.64, .33, 1}, {.3, .6, 1}, {.15, .06, 1}}},
    [GAMUT_DISPLAY_P3] = {"Display P3", {.3127, .329, 1}, {{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}},
    [GAMUT_DCI_P3] = {"DCI-P3", {.314, .351, 1}, {{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}},
    [GAMUT_REC2020] = {"Rec. 2020", {.3127, .329, 1}, {{.708, .292, 1}, {.17, .797, 1}, {.131, .046, 1}}},
    [GAMUT_GRAY] = {"Gray"},
};

static cmsHPROFILE make_profile(Gamut gamut, bool is_linear) {
    static const double linear[] = {1}, srgb[] = {2.4, 1 / 1.055, .055 / 1.055, 1 / 12.92, .04045};
    cmsToneCurve *curve = lcms.cmsBuildParametricToneCurve(NULL, is_linear ? 1 : 4, is_linear ? linear : srgb);
    if (!curve) return NULL;
    cmsHPROFILE profile = gamut == GAMUT_GRAY
                              ? lcms.cmsCreateGrayProfile(lcms.cmsD50_xyY(), curve)
                              : lcms.cmsCreateRGBProfile(&gamuts[gamut].white, &gamuts[gamut].corners,
                                                         (cmsToneCurve *[]){curve, curve, curve});
    lcms.cmsFreeToneCurve(curve);
    return profile;
}

static bool name_profile(cmsHPROFILE profile, Gamut gamut, bool is_linear) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", is_linear ? "Linear " : "", gamuts[gamut].name);
    cmsMLU *text = lcms.cmsMLUalloc(NULL, 1);
    bool done = text && lcms.cmsMLUsetASCII(text, "en", "US", name) &&
                lcms.cmsWriteTag(profile, cmsSigProfileDescriptionTag, text);
    lcms.cmsMLUfree(text);
    return done;
}

static bool save_profile(cmsHPROFILE profile, Bytes *icc) {
    cmsUInt32Number size = 0;
    if (!lcms.cmsSaveProfileToMem(profile, NULL, &size) || !bytes_extend(icc, size) ||
        !lcms.cmsSaveProfileToMem(profile, icc->data, &size))
        return false;
    /* The time of its making would give every run other bytes. */
    static const uint8_t first_of_2000[12] = {2000 / 256, 2000 % 256, 0, 1, 0, 1};
    memcpy(icc->data + DATE_AT, first_of_2000, sizeof first_of_2000);
    return true;
}

Status make_standard_profile(Gamut gamut, bool is_linear, Bytes *icc, Error *error) {
    TRY(lcms_load(error));
    cmsHPROFILE profile = make_profile(gamut, is_linear);
    if (!profile) return FAIL_MEMORY(error);
    bool done = name_profile(profile, gamut, is_linear) && save_profile(profile, icc);
    lcms.cmsCloseProfile(profile);
    return done ? STATUS_OK : FAIL_MEMORY(error);
}

int profile_channels(const Bytes *icc) {
    if (icc->size < HEADER_SIZE) return 0;
    const uint8_t *space = icc->data + COLOR_SPACE_AT;
    return memcmp(space, "RGB ", 4) == 0 ? 3 : memcmp(space, "GRAY", 4) == 0 ? 1 : 0;
}

bool is_cmyk_profile(const Bytes *icc) {
    return icc->size >= HEADER_SIZE && memcmp(icc->data + COLOR_SPACE_AT, "CMYK", 4) == 0;
}
