#include "formats/jpeg/jpeg_errors.h"

#include <jerror.h>
#include <stdbool.h>

static void on_error(j_common_ptr jpeg) {
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    int code = jpeg->err->msg_code;
    bool unsupported = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED;
    error_set(errors->error, "%s: %s",
              unsupported             ? "12-bit and lossless JPEG are not read"
              : jpeg->is_decompressor ? "damaged JPEG"
                                      : "cannot write JPEG",
              message);
    longjmp(errors->escape, 1);
}

/* Other warnings, such as stray bytes between markers, are common in files whose pixels are whole. */
static void on_message(j_common_ptr jpeg, int level) {
    int code = jpeg->err->msg_code;
    if (level < 0 && (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE ||
                      code == JWRN_MUST_RESYNC))
        on_error(jpeg);
}

struct jpeg_error_mgr *jpeg_errors_open(JpegErrors *errors) {
    jpeg_std_error(&errors->base);
    errors->base.error_exit = on_error;
    errors->base.emit_message = on_message;
    return &errors->base;
}
