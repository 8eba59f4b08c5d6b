/* ImageMagick's names for the ways to compress a file. */
#pragma once

/* Ended by NULL. */
extern const char *const compression_names[];

/* Returns what TIFF's --compression calls the name at that index. */
const char *tiff_compression_at(int index);
/* The reverse. Returns "Undefined" for NULL, or a word that is not one of TIFF's. */
const char *compression_name_for(const char *in_tiff);
