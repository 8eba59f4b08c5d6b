#include "formats/table.h"

#include <string.h>
#include <strings.h>

#include "formats/gif/gif.h"
#include "formats/heif/heif.h"
#include "formats/ico/ico.h"
#include "formats/jpeg/jpeg.h"
#include "formats/jxl/jxl.h"
#include "formats/netpbm/netpbm.h"
#include "formats/npy/npy.h"
#include "formats/png/png.h"
#include "formats/stb/stb.h"
#include "formats/text/text.h"
#include "formats/tiff/tiff.h"
#include "formats/webp/webp.h"

/* Netpbm comes first, because its frames can be shorter than another format's signature. An AVIF file
 * may also claim HEIC's general brand, and TGA has no signature. */
const ReadFormat *const read_formats[] = {
    &netpbm_reader, &jpeg_reader, &png_reader, &tiff_reader, &webp_reader,
    &avif_reader,   &heic_reader, &jxl_reader, &bmp_reader,  &gif_reader,
    &ico_reader,    &psd_reader,  &npy_reader, &tga_reader,  NULL,
};

const WriteFormat *const write_formats[] = {
    &pnm_writer,  &pbm_writer,     &pgm_writer,  &ppm_writer,  &pam_writer, &jpeg_writer, &png_writer,
    &tiff_writer, &bigtiff_writer, &webp_writer, &avif_writer, &jxl_writer, &gif_writer,  &ico_writer,
    &bmp_writer,  &tga_writer,     &npy_writer,  &text_writer, &csv_writer, NULL,
};

/* The name of the format that a rarer extension stands for; any other text is returned as it is. */
static const char *usual_name(const char *name) {
    static const struct {
        const char *rare, *usual;
    } spellings[] = {{"jfif", "jpeg"}, {"jpe", "jpeg"}, {"heif", "heic"}, {"hif", "heic"}};
    for (size_t i = 0; i < COUNT_OF(spellings); i++)
        if (strcasecmp(spellings[i].rare, name) == 0) return spellings[i].usual;
    return name;
}

const WriteFormat *write_format_named(const char *name) {
    name = usual_name(name);
    for (const WriteFormat *const *format = write_formats; *format; format++)
        if (strcasecmp((*format)->name, name) == 0 ||
            ((*format)->alias && strcasecmp((*format)->alias, name) == 0))
            return *format;
    return NULL;
}

const WriteFormat *batch_format_for(const char *name) {
    if (strcasecmp(usual_name(name), "heic") == 0) return &jpeg_writer;
    const WriteFormat *same = strcasecmp(name, "gif") == 0 ? NULL : write_format_named(name);
    return same ? same : &png_writer;
}

const char *extension_of(const char *path) {
    const char *slash = strrchr(path, '/'), *name = slash ? slash + 1 : path, *dot = strrchr(name, '.');
    return dot && dot != name && dot[1] ? dot + 1 : NULL;
}

bool is_image_extension(const char *extension) {
    if (!extension) return false;
    const WriteFormat *format = write_format_named(extension);
    if (format) return !format->is_text;
    for (const ReadFormat *const *reader = read_formats; *reader; reader++)
        if (strcasecmp((*reader)->name, usual_name(extension)) == 0) return true;
    return false;
}
