// libjpeg-turbo in place of nvJPEG. Like the hardware, it says nothing of damage. Its pixels differ a little.
#include <stdio.h>

#include <jpeglib.h>

#include "cuda/jpeg/library.cuh"

Status cuda_jpeg_open(Error *) {
    return STATUS_OK;
}

JpegCapacity jpeg_capacity() {
    return {2, 5, 2};
}

bool jpeg_is_supported(const CudaJpeg &) {
    return true;
}

bool jpeg_decode_batch(int, const CudaJpeg *images, int count) {
    for (const CudaJpeg *image = images; image < images + count; image++) {
        jpeg_decompress_struct jpeg;
        jpeg_error_mgr errors;
        jpeg.err = jpeg_std_error(&errors);
        errors.output_message = [](j_common_ptr) {};
        jpeg_create_decompress(&jpeg);
        jpeg_mem_src(&jpeg, image->file, image->size);
        jpeg_read_header(&jpeg, TRUE);
        jpeg.dct_method = JDCT_FLOAT;
        jpeg.out_color_space = images[0].shape.channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
        jpeg_start_decompress(&jpeg);
        for (JSAMPROW row = image->pixels; jpeg.output_scanline < jpeg.output_height;
             row += row_bytes(&image->shape))
            jpeg_read_scanlines(&jpeg, &row, 1);
        jpeg_destroy_decompress(&jpeg);
    }
    return true;
}

Status cuda_jpeg_encode(const Shape *shape, const uint8_t *pixels, int quality, bool full_chroma, Bytes *file,
                        Error *error) {
    jpeg_compress_struct jpeg;
    jpeg_error_mgr errors;
    unsigned char *data = nullptr;
    unsigned long size = 0;
    jpeg.err = jpeg_std_error(&errors);
    jpeg_create_compress(&jpeg);
    jpeg_mem_dest(&jpeg, &data, &size);
    jpeg.image_width = shape->width, jpeg.image_height = shape->height, jpeg.input_components = shape->channels;
    jpeg.in_color_space = shape->channels == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(&jpeg);
    jpeg_set_quality(&jpeg, quality, TRUE);
    if (full_chroma) jpeg.comp_info[0].h_samp_factor = jpeg.comp_info[0].v_samp_factor = 1;
    jpeg_start_compress(&jpeg, TRUE);
    for (auto row = const_cast<JSAMPROW>(pixels); jpeg.next_scanline < jpeg.image_height;
         row += row_bytes(shape))
        jpeg_write_scanlines(&jpeg, &row, 1);
    jpeg_finish_compress(&jpeg);
    jpeg_destroy_compress(&jpeg);
    bytes_append(file, data, size);
    free(data);
    return bytes_status(file, error);
}
