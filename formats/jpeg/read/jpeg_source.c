#include "formats/jpeg/read/jpeg_source.h"

#include <jerror.h>

#include "formats/jpeg/jpeg_metadata.h"

/* The header may be all that libjpeg is asked for. Scans come in larger reads, because libjpeg-turbo leaves its
 * fast path for the last few kilobytes of each. */
enum { HEADER_READ_BYTES = 16 << 10, SCAN_READ_BYTES = 256 << 10 };

static JpegSource *source_of(j_common_ptr jpeg) {
    return (JpegSource *)((j_decompress_ptr)jpeg)->src;
}

Status jpeg_source_status(const JpegSource *source, Error *error) {
    return source->ran_out ? input_truncated(source->decoder->input, "the JPEG data", error) : STATUS_OK;
}

static size_t fetch(JpegSource *source, size_t wanted) {
    Input *input = source->decoder->input;
    if (source->uses_up_input) {
        input_skip(input, source->distance);
        source->distance = 0;
        return input_read(input, source->buffer, wanted);
    }
    size_t count = input_peek_ahead(input, source->distance, source->buffer, wanted);
    source->distance += (int64_t)count;
    return count;
}

/* libjpeg looks ahead of the bits that it needs, so only an end marker can show whether the file had them all.
 * An arithmetic decoder goes on past a marker without a word, so there it would show nothing. */
static boolean refill(j_decompress_ptr jpeg) {
    static const JOCTET end_marker[] = {0xff, JPEG_EOI};
    JpegSource *source = source_of((j_common_ptr)jpeg);
    source->base.next_input_byte = source->buffer;
    source->base.bytes_in_buffer = fetch(source, jpeg->input_scan_number ? SCAN_READ_BYTES : HEADER_READ_BYTES);
    if (source->base.bytes_in_buffer > 0) return TRUE;
    bool is_hopeless = source->ran_out || jpeg->input_scan_number == 0 || jpeg->arith_code;
    source->ran_out = true;
    if (is_hopeless) JPEG_TRY(&source->errors, jpeg_source_status(source, source->errors.error));
    source->base.next_input_byte = end_marker;
    source->base.bytes_in_buffer = sizeof end_marker;
    return TRUE;
}

static void skip(j_decompress_ptr jpeg, long count) {
    JpegSource *source = source_of((j_common_ptr)jpeg);
    int64_t buffered = clamp64(count, 0, (int64_t)source->base.bytes_in_buffer);
    source->base.next_input_byte += buffered;
    source->base.bytes_in_buffer -= (size_t)buffered;
    source->distance += max64(count - buffered, 0);
}

static void do_nothing(j_decompress_ptr jpeg) {}

/* Once the input has ended, that is the cause of whatever libjpeg complains of. */
static void on_error(j_common_ptr jpeg) {
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    if (source_of(jpeg)) JPEG_TRY(errors, jpeg_source_status(source_of(jpeg), errors->error));
    JPEG_TRY(errors, jpeg_failure(jpeg, errors->error));
}

static void on_message(j_common_ptr jpeg, int level) {
    JpegErrors *errors = (JpegErrors *)jpeg->err;
    int code = jpeg->err->msg_code;
    /* Some cameras fill in these two header fields wrongly, and neither is used. */
    if (level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_NOT_SEQUENTIAL) return;
    if (code == JWRN_HIT_MARKER || code == JWRN_HUFF_BAD_CODE || code == JWRN_ARITH_BAD_CODE ||
        code == JWRN_MUST_RESYNC)
        on_error(jpeg);
    Error damage;
    jpeg_failure(jpeg, &damage);
    JPEG_TRY(errors, decoder_warn(source_of(jpeg)->decoder, errors->error, "%s", damage.cause));
}

void jpeg_source_open(JpegSource *source, Decoder *decoder) {
    source->base =
        (struct jpeg_source_mgr){NULL, 0, do_nothing, refill, skip, jpeg_resync_to_restart, do_nothing};
    source->decoder = decoder;
    jpeg_errors_open(&source->errors);
    source->errors.base.error_exit = on_error;
    source->errors.base.emit_message = on_message;
}

void jpeg_source_read_header(JpegSource *source, struct jpeg_decompress_struct *jpeg) {
    source->base.bytes_in_buffer = 0;
    source->distance = 0;
    source->ran_out = false;
    jpeg_destroy_decompress(jpeg);
    jpeg->err = &source->errors.base;
    jpeg_create_decompress(jpeg);
    jpeg->src = &source->base;
    source->buffer = jpeg->mem->alloc_large((j_common_ptr)jpeg, JPOOL_PERMANENT, SCAN_READ_BYTES);
    jpeg_save_metadata_markers(jpeg);
    jpeg_read_header(jpeg, TRUE);
    source->header_size = (size_t)source->distance - source->base.bytes_in_buffer;
}

static Status read_to_end_marker(JpegSource *source, struct jpeg_decompress_struct *jpeg, Error *error) {
    JPEG_CATCH(&source->errors, error);
    if (jpeg_consume_input(jpeg) == JPEG_REACHED_EOI) return STATUS_OK;
    return FAIL(error, "damaged JPEG: another scan follows the complete picture");
}

Status jpeg_source_finish(JpegSource *source, struct jpeg_decompress_struct *jpeg, Error *error) {
    Error damage;
    Status status = read_to_end_marker(source, jpeg, &damage);
    TRY(input_status(source->decoder->input, error));
    if (source->ran_out)
        return decoder_warn(source->decoder, error, "truncated: the JPEG has every pixel but no end marker");
    return status == STATUS_OK ? STATUS_OK : decoder_warn(source->decoder, error, "%s", damage.cause);
}
