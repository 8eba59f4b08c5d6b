#include "formats/core/ink.h"

#include "ops/color/icc/lcms.h"
#include "ops/color/icc/standard.h"

/* NULL if `icc` is damaged, or describes something other than CMYK. */
static cmsHTRANSFORM make_transform(const Bytes *icc, const Bytes *srgb) {
    cmsHPROFILE from = lcms.cmsOpenProfileFromMem(icc->data, (cmsUInt32Number)icc->size);
    cmsHPROFILE to = lcms.cmsOpenProfileFromMem(srgb->data, (cmsUInt32Number)srgb->size);
    cmsHTRANSFORM transform = NULL;
    if (from && to)
        transform =
            lcms.cmsCreateTransform(from, TYPE_CMYK_16, to, TYPE_RGBA_16, INTENT_RELATIVE_COLORIMETRIC, 0);
    if (from) lcms.cmsCloseProfile(from);
    if (to) lcms.cmsCloseProfile(to);
    return transform;
}

Status ink_profile_open(Decoder *decoder, InkProfile **profile, Error *error) {
    const Bytes *icc = &decoder->metadata.icc;
    const Bytes *assumed = decoder->limits.ink_profile;
    if (assumed && is_cmyk_profile(assumed) && !is_cmyk_profile(icc)) icc = assumed;
    /* Some programs leave a picture's RGB profile in place when they save it as CMYK. */
    if (*profile || icc->size == 0 || profile_channels(icc) != 0) return STATUS_OK;
    Bytes srgb = {0};
    Status status = make_standard_profile(GAMUT_SRGB, false, &srgb, error);
    if (status == STATUS_OK) *profile = make_transform(icc, &srgb);
    bytes_free(&srgb);
    if (status != STATUS_OK || *profile) return status;
    return decoder_warn(decoder, error, "its CMYK profile is unusable, so the colours are only approximate");
}

void ink_profile_convert(InkProfile *profile, uint16_t (*pixels)[4], int64_t count) {
    lcms.cmsDoTransform(profile, pixels, pixels, (cmsUInt32Number)count);
}

void ink_profile_close(InkProfile **profile) {
    if (*profile) lcms.cmsDeleteTransform(*profile);
    *profile = NULL;
}
