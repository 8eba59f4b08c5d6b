#include "formats/jpeg/jpeg_errors.h"

#include <jerror.h>
#include <stdbool.h>

Status jpeg_failure(j_common_ptr jpeg, Error *error) {
    char message[JMSG_LENGTH_MAX];
    jpeg->err->format_message(jpeg, message);
    int code = jpeg->err->msg_code;
    bool unsupported = code == JERR_BAD_PRECISION || code == JERR_SOF_UNSUPPORTED;
    return FAIL(error, "%s: %s",
                unsupported             ? "12-bit and lossless JPEG are not read"
                : jpeg->is_decompressor ? "damaged JPEG"
                                        : "cannot write JPEG",
                message);
}

static void on_error(j_common_ptr jpeg) {
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    JPEG_TRY(errors, jpeg_failure(jpeg, errors->error));
}

static void pass_over(j_common_ptr jpeg, int level) {}

struct jpeg_error_mgr *jpeg_errors_open(JpegErrors *errors) {
    jpeg_std_error(&errors->base);
    errors->base.error_exit = on_error;
    errors->base.emit_message = pass_over;
    return &errors->base;
}
