#include "formats/core/foreign.h"

#include <ctype.h>
#include <string.h>

#define CONVERT "; convert it to PNG or Netpbm first"
#define UNPACK "; unpack it first"
#define SIGNATURE(offset, bytes) offset, bytes, sizeof(bytes) - 1

enum { LOOK_AHEAD = 512 };

static const struct {
    size_t offset;
    const char *bytes;
    size_t size;
    const char *kind, *remedy;
} signatures[] = {
    {SIGNATURE(4, "ftyphev"), "a HEIC sequence with no still image", CONVERT},
    {SIGNATURE(4, "ftypmsf1"), "a HEIF sequence with no still image", CONVERT},
    {SIGNATURE(4, "ftypcrx"), "a camera raw file", CONVERT},
    {SIGNATURE(4, "ftyp"), "an MP4 or QuickTime video",
     "; pipe its frames from 'ffmpeg -f image2pipe -c:v ppm'"},
    {SIGNATURE(4, "jP  \r\n"), "a JPEG 2000 image", CONVERT},
    {SIGNATURE(0, "\xff\x4f\xff\x51"), "a JPEG 2000 image", CONVERT},
    {SIGNATURE(0, "%PDF"), "a PDF document", "; render its pages with pdftoppm"},
    {SIGNATURE(0, "%!PS"), "a PostScript document", CONVERT},
    {SIGNATURE(0, "PF"), "a PFM (floating-point) image", CONVERT ", for example with pfmtopam"},
    {SIGNATURE(0, "Pf"), "a PFM (floating-point) image", CONVERT ", for example with pfmtopam"},
    {SIGNATURE(0, "\x76\x2f\x31\x01"), "an OpenEXR image", CONVERT},
    {SIGNATURE(0, "#?R"), "a Radiance HDR image", CONVERT},
    {SIGNATURE(0, "qoif"), "a QOI image", CONVERT},
    {SIGNATURE(0, "gimp xcf"), "a GIMP XCF image", CONVERT},
    {SIGNATURE(0, "SIMPLE  ="), "a FITS image", CONVERT ", for example with fitstopnm"},
    {SIGNATURE(128, "DICM"), "a DICOM image", CONVERT},
    {SIGNATURE(0, "\x1f\x8b"), "a gzip archive", UNPACK},
    {SIGNATURE(0, "PK\3\4"), "a ZIP (or .npz) archive", UNPACK},
    {SIGNATURE(0, "version https://git-lfs"), "a Git LFS pointer", "; fetch the image with 'git lfs pull'"},
};

static const char *markup_kind(const uint8_t *bytes, size_t size) {
    char text[LOOK_AHEAD + 1] = "";
    for (size_t i = 0; i < size; i++)
        text[i] = (char)tolower(bytes[i]);
    if (text[strspn(text, " \t\r\n")] != '<') return NULL;
    if (strstr(text, "<html") || strstr(text, "<!doctype html") || strstr(text, "<body") ||
        strstr(text, "<head"))
        return "an HTML page, not an image; a download may have saved an error page";
    return strstr(text, "<svg") ? "an SVG drawing, which gpuimg does not read; render it with rsvg-convert"
                                : "XML or HTML text, not an image";
}

Status refuse_foreign(Input *input, Error *error) {
    const uint8_t *bytes = NULL;
    size_t size = input_peek(input, LOOK_AHEAD, &bytes);
    for (size_t i = 0; i < COUNT_OF(signatures); i++)
        if (size >= signatures[i].offset + signatures[i].size &&
            memcmp(bytes + signatures[i].offset, signatures[i].bytes, signatures[i].size) == 0)
            return FAIL(error, "it is %s, which gpuimg does not read%s", signatures[i].kind,
                        signatures[i].remedy);
    const char *markup = markup_kind(bytes, size);
    return markup ? FAIL(error, "it is %s", markup) : STATUS_OK;
}
