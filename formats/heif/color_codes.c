#include "formats/heif/color_codes.h"

#include <lcms2.h>
#include <stdio.h>

#include "formats/io/byte_order.h"
#include "ops/core/library.h"

/* clang-format off */
#define LCMS_FUNCTIONS(X) \
    X(cmsBuildParametricToneCurve) X(cmsCloseProfile) X(cmsCreateRGBProfile) X(cmsFreeToneCurve) \
    X(cmsMLUalloc) X(cmsMLUfree) X(cmsMLUsetASCII) X(cmsSaveProfileToMem) X(cmsWriteTag)
/* clang-format on */

static struct { LCMS_FUNCTIONS(LIBRARY_POINTER) } lcms;
static Library lcms_library = {.purpose = "an image in this colour space",
                               .soname = "liblcms2.so.2",
                               .package = "liblcms2-2",
                               LIBRARY_FUNCTIONS(LCMS_FUNCTIONS, lcms)};

enum { TRANSFER_LINEAR = 8, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

typedef struct {
    int code;
    const char *name;
    cmsCIExyY white;
    cmsCIExyYTRIPLE corners;
} Gamut;

/* The first stands for every code that is not listed: the gamuts of television are all close to it. */
static const Gamut gamuts[] = {
    {1, "sRGB", {.3127, .329, 1}, {{.64, .33, 1}, {.3, .6, 1}, {.15, .06, 1}}},
    {9, "Rec. 2020", {.3127, .329, 1}, {{.708, .292, 1}, {.17, .797, 1}, {.131, .046, 1}}},
    {11, "DCI-P3", {.314, .351, 1}, {{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}},
    {12, "Display P3", {.3127, .329, 1}, {{.68, .32, 1}, {.265, .69, 1}, {.15, .06, 1}}},
};

static cmsHPROFILE make_profile(const Gamut *gamut, bool is_linear) {
    static const double linear[] = {1}, srgb[] = {2.4, 1 / 1.055, .055 / 1.055, 1 / 12.92, .04045};
    cmsToneCurve *curve = lcms.cmsBuildParametricToneCurve(NULL, is_linear ? 1 : 4, is_linear ? linear : srgb);
    if (!curve) return NULL;
    cmsHPROFILE profile =
        lcms.cmsCreateRGBProfile(&gamut->white, &gamut->corners, (cmsToneCurve *[]){curve, curve, curve});
    lcms.cmsFreeToneCurve(curve);
    return profile;
}

static bool name_profile(cmsHPROFILE profile, const Gamut *gamut, bool is_linear) {
    char name[32];
    snprintf(name, sizeof name, "%s%s", is_linear ? "Linear " : "", gamut->name);
    cmsMLU *text = lcms.cmsMLUalloc(NULL, 1);
    bool done = text && lcms.cmsMLUsetASCII(text, "en", "US", name) &&
                lcms.cmsWriteTag(profile, cmsSigProfileDescriptionTag, text);
    lcms.cmsMLUfree(text);
    return done;
}

static bool save_profile(cmsHPROFILE profile, Bytes *icc) {
    enum { DATE_AT = 24 };
    cmsUInt32Number size = 0;
    if (!lcms.cmsSaveProfileToMem(profile, NULL, &size) || !bytes_extend(icc, size) ||
        !lcms.cmsSaveProfileToMem(profile, icc->data, &size))
        return false;
    /* The time of its making would give every run other bytes. */
    static const uint16_t date[] = {2000, 1, 1, 0, 0, 0};
    for (size_t i = 0; i < COUNT_OF(date); i++)
        store_number(icc->data + DATE_AT + 2 * i, 2, true, date[i]);
    return true;
}

Status take_color_codes(Decoder *decoder, int primaries, int transfer, Error *error) {
    if (decoder->metadata.icc.size) return STATUS_OK;
    if (transfer == TRANSFER_PQ || transfer == TRANSFER_HLG)
        TRY(decoder_warn(decoder, error,
                         "its high dynamic range (%s) is not converted, so the result will look flat",
                         transfer == TRANSFER_PQ ? "PQ" : "HLG"));
    const Gamut *gamut = gamuts;
    for (size_t i = 0; i < COUNT_OF(gamuts); i++)
        if (gamuts[i].code == primaries) gamut = &gamuts[i];
    bool is_linear = transfer == TRANSFER_LINEAR;
    if ((gamut == gamuts && !is_linear) || color_channels(&decoder->rows.shape) == 1) return STATUS_OK;
    TRY(library_load(&lcms_library, error));
    cmsHPROFILE profile = make_profile(gamut, is_linear);
    if (!profile) return FAIL_MEMORY(error);
    bool done = name_profile(profile, gamut, is_linear) && save_profile(profile, &decoder->metadata.icc);
    lcms.cmsCloseProfile(profile);
    return done ? STATUS_OK : FAIL_MEMORY(error);
}
