/* PBM, PGM, PPM and PAM: P1 to P7. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"

extern const ReadFormat netpbm_reader;
extern const WriteFormat pnm_writer, pbm_writer, pgm_writer, ppm_writer, pam_writer;
