/* Joins the pieces that threads have compressed into the scan that libjpeg would have written by itself. */
#pragma once

#include "formats/jpeg/write/jpeg_piece.h"

/* Start with zeros, and free `bytes` at the end. */
typedef struct {
    Bytes bytes;        /* the part of the scan that the latest piece completed */
    uint32_t left_over; /* the bits that made no whole byte */
    int left_over_count;
    int last_dcs[3];
} JpegJoin;

/* Takes the pieces in order. `jpeg` has the settings that they were made with. */
Status jpeg_join(JpegJoin *join, const struct jpeg_compress_struct *jpeg, const uint8_t *piece, size_t size,
                 bool is_last, Error *error);
