/* Feeds libjpeg from a decoder's input, and judges the damage that it finds there: lost pixels are an error,
 * and other damage is a warning. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/jpeg/jpeg_errors.h"

typedef struct {
    struct jpeg_source_mgr base;
    JpegErrors errors;
    Decoder *decoder;
    /* Until this is set the source only looks ahead, so that the file can be read again, from a pipe too. */
    bool uses_up_input;
    int64_t distance;   /* from the input's cursor to the next byte to fetch */
    size_t header_size; /* up to the first scan's data */
    bool ran_out;       /* the input has ended, and libjpeg was handed an end marker that the file lacks */
    JOCTET *buffer;     /* freed with the libjpeg object */
} JpegSource;

/* Takes a zeroed source. */
void jpeg_source_open(JpegSource *source, Decoder *decoder);

/* Reads the header, from the start of the file, into `jpeg`: a zeroed object or one that was used before. The
 * caller destroys it. It must run below a JPEG_CATCH of `errors`. */
void jpeg_source_read_header(JpegSource *source, struct jpeg_decompress_struct *jpeg);

/* Fails as a truncated file does, if the source ran out. */
Status jpeg_source_status(const JpegSource *source, Error *error);

/* Reads on from the last scan to the end marker. Every pixel is in hand by then, so whatever is wrong there is
 * only a warning. `jpeg` can read nothing more. */
Status jpeg_source_finish(JpegSource *source, struct jpeg_decompress_struct *jpeg, Error *error);
