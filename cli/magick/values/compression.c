#include "cli/magick/values/compression.h"

#include <string.h>

const char *const compression_names[] = {"None",     "LZW",          "Zip",  "Zstd", "LZMA",
                                         "Group4",   "Fax",          "JPEG", "RLE",  "RunlengthEncoded",
                                         "Lossless", "LosslessJPEG", NULL};
/* In the same order. */
static const char *const tiff_names[] = {"none", "lzw",  "deflate",  "zstd",     "lzma", "g4",
                                         "g3",   "jpeg", "packbits", "packbits", "none", "none"};

const char *tiff_compression_at(int index) {
    return tiff_names[index];
}

const char *compression_name_for(const char *in_tiff) {
    for (int i = 0; in_tiff && compression_names[i]; i++)
        if (strcmp(tiff_names[i], in_tiff) == 0) return compression_names[i];
    return "Undefined";
}
