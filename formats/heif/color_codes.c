#include "formats/heif/color_codes.h"

#include "ops/color/icc/standard.h"

enum { PRIMARIES_REC2020 = 9, PRIMARIES_DCI_P3 = 11, PRIMARIES_DISPLAY_P3 = 12 };
enum { TRANSFER_LINEAR = 8, TRANSFER_PQ = 16, TRANSFER_HLG = 18 };

/* sRGB stands for every other code: the gamuts of television are all close to it. */
static Gamut gamut_of(int primaries) {
    return primaries == PRIMARIES_REC2020      ? GAMUT_REC2020
           : primaries == PRIMARIES_DCI_P3     ? GAMUT_DCI_P3
           : primaries == PRIMARIES_DISPLAY_P3 ? GAMUT_DISPLAY_P3
                                               : GAMUT_SRGB;
}

Status take_color_codes(Decoder *decoder, int primaries, int transfer, Error *error) {
    if (decoder->metadata.icc.size) return STATUS_OK;
    if (transfer == TRANSFER_PQ || transfer == TRANSFER_HLG)
        TRY(decoder_warn(decoder, error,
                         "its high dynamic range (%s) is not converted, so the result will look flat",
                         transfer == TRANSFER_PQ ? "PQ" : "HLG"));
    Gamut gamut = gamut_of(primaries);
    bool is_linear = transfer == TRANSFER_LINEAR;
    if ((gamut == GAMUT_SRGB && !is_linear) || color_channels(&decoder->rows.shape) == 1) return STATUS_OK;
    return make_standard_profile(gamut, is_linear, &decoder->metadata.icc, error);
}
