/* BMP, TGA and PSD, through stb_image and stb_image_write.
 *
 * stb takes a cut-off file for a whole one, so each reader checks the file's structure first, and works on
 * the whole file in memory. */
#pragma once

#include "formats/core/decoder.h"
#include "formats/core/encoder.h"
#include "formats/io/byte_order.h"

extern const ReadFormat bmp_reader, psd_reader, tga_reader;
extern const WriteFormat bmp_writer, tga_writer;

/* The rest of the input; it lasts as long as the input. */
Status view_whole_input(Input *input, FileView *file, Error *error);

/* Sets the decoder's shape if stb can hold an image of that size. */
Status stb_set_shape(Decoder *decoder, Shape shape, Error *error);

/* `pixels` is for free(). */
Status stb_decode(FileView file, const Shape *shape, uint8_t **pixels, Error *error);
/* The same for a file that was built for stb, which it frees. */
Status stb_decode_built(Bytes *file, const Shape *shape, uint8_t **pixels, Error *error);
