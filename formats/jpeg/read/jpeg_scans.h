/* Decodes a JPEG's scans into coefficients that stay in memory. A file of several scans needs that before its
 * first row. And since reading the scans is most of the work, it makes a second reading at another scale cheap.
 *
 * The functions that take a source or a changeable `jpeg` must run below a JPEG_CATCH. */
#pragma once

#include "formats/jpeg/read/jpeg_source.h"

/* Start with zeros. It must outlive the rows that are drawn from it. */
typedef struct {
    JBLOCKARRAY arrays[MAX_COMPONENTS];
    JQUANT_TBL tables[MAX_COMPONENTS];
    int arrays_handed_out; /* to the current libjpeg object */
    /* The scans have given every bit. A progressive file may properly end without its finest detail. */
    bool is_complete;
} JpegCoefficients;

/* The memory that the coefficients take, from the header. */
int64_t jpeg_coefficient_bytes(const struct jpeg_decompress_struct *jpeg);

/* Both take an object that has just read its header, and ready it to give rows at the scale that it is set to.
 * The first reads the scans, and the second uses complete coefficients from an earlier reading in their place.
 */
void jpeg_start_from_scans(JpegCoefficients *coefficients, JpegSource *source,
                           struct jpeg_decompress_struct *jpeg);
void jpeg_start_from_coefficients(JpegCoefficients *coefficients, struct jpeg_decompress_struct *jpeg);

void jpeg_coefficients_free(JpegCoefficients *coefficients);
