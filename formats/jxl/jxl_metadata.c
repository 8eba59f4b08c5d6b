#include "formats/jxl/jxl_metadata.h"

#include <stdlib.h>
#include <string.h>

#include "formats/core/canvas.h"

/* The functions that take a colour target lost a parameter before it in libjxl 0.9. */
#if JPEGXL_NUMERIC_VERSION < JPEGXL_COMPUTE_NUMERIC_VERSION(0, 9, 0)
#define TARGET(name) NULL, JXL_COLOR_PROFILE_TARGET_##name
#else
#define TARGET(name) JXL_COLOR_PROFILE_TARGET_##name
#endif

enum { MAX_BOX_SIZE = 16 << 20, MAX_BOXES_READ = 4 };

static void read_boxes(JxlDecoder *jxl, uint8_t *buffer, Metadata *metadata) {
    JxlDecoderStatus event = libjxl.JxlDecoderProcessInput(jxl);
    for (int boxes_read = 0; event == JXL_DEC_BOX && boxes_read < MAX_BOXES_READ;) {
        JxlBoxType type = {0};
        libjxl.JxlDecoderGetBoxType(jxl, type, JXL_TRUE);
        bool is_exif = memcmp(type, "Exif", 4) == 0,
             is_xmp = memcmp(type, "xml ", 4) == 0 && !metadata->xmp.size;
        if (is_exif || is_xmp) libjxl.JxlDecoderSetBoxBuffer(jxl, buffer, MAX_BOX_SIZE), boxes_read++;
        event = libjxl.JxlDecoderProcessInput(jxl);
        size_t size = MAX_BOX_SIZE - libjxl.JxlDecoderReleaseBoxBuffer(jxl);
        if (size == 0 || (event != JXL_DEC_BOX && event != JXL_DEC_SUCCESS)) continue;
        if (is_exif) canvas_take_exif(metadata, buffer, size);
        if (is_xmp) bytes_append(&metadata->xmp, buffer, size);
    }
}

void jxl_read_boxes(FileView file, Metadata *metadata) {
    JxlDecoder *jxl = libjxl.JxlDecoderCreate(NULL);
    uint8_t *buffer = malloc(MAX_BOX_SIZE);
    metadata->exif.out_of_memory = !jxl || !buffer;
    if (jxl && buffer) {
        libjxl.JxlDecoderSubscribeEvents(jxl, JXL_DEC_BOX);
        libjxl.JxlDecoderSetDecompressBoxes(jxl, JXL_TRUE);
        libjxl.JxlDecoderSetInput(jxl, file.data, (size_t)file.size);
        libjxl.JxlDecoderCloseInput(jxl);
        read_boxes(jxl, buffer, metadata);
    }
    free(buffer);
    if (jxl) libjxl.JxlDecoderDestroy(jxl);
}

static bool is_srgb(const JxlColorEncoding *space) {
    return space->white_point == JXL_WHITE_POINT_D65 &&
           space->transfer_function == JXL_TRANSFER_FUNCTION_SRGB &&
           (space->color_space == JXL_COLOR_SPACE_GRAY || space->primaries == JXL_PRIMARIES_SRGB);
}

Status jxl_read_profile(Decoder *decoder, JxlDecoder *jxl, const JxlBasicInfo *info, Bytes *icc, Error *error) {
    JxlColorEncoding space;
    bool is_named = libjxl.JxlDecoderGetColorAsEncodedProfile(jxl, TARGET(ORIGINAL), &space) == JXL_DEC_SUCCESS;
    /* Lossy pixels are stored in a space of the format's own, and libjxl cannot convert from that to any
     * profile. Left alone it would give linear light, which 8 bits hold badly. */
    if (!is_named && !info->uses_original_profile) {
        libjxl.JxlColorEncodingSetToSRGB(&space, info->num_color_channels == 1);
        is_named = libjxl.JxlDecoderSetPreferredColorProfile(jxl, &space) == JXL_DEC_SUCCESS;
    }
    if (is_named && is_srgb(&space)) return STATUS_OK;
    if (is_named && (space.transfer_function == JXL_TRANSFER_FUNCTION_PQ ||
                     space.transfer_function == JXL_TRANSFER_FUNCTION_HLG))
        TRY(decoder_warn(decoder, error,
                         "its high dynamic range is not converted, so the result may look flat"));
    size_t size = 0;
    if (libjxl.JxlDecoderGetICCProfileSize(jxl, TARGET(DATA), &size) != JXL_DEC_SUCCESS || size == 0)
        return STATUS_OK;
    if (!bytes_extend(icc, size)) return FAIL_MEMORY(error);
    if (libjxl.JxlDecoderGetColorAsICCProfile(jxl, TARGET(DATA), icc->data, size) == JXL_DEC_SUCCESS)
        return STATUS_OK;
    return FAIL(error, "damaged JPEG XL: its colour profile is invalid");
}
