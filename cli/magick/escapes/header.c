#include "cli/magick/escapes/header.h"

#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "cli/magick/images/steps.h"
#include "formats/table.h"

static Status print_name(Subject *subject, int key, Bytes *out, Error *error) {
    const Source *source = subject->image->source;
    const char *name = source->name, *slash = strrchr(name, '/'), *base = slash ? slash + 1 : name;
    const char *extension = extension_of(base);
    if (key == 'f') bytes_printf(out, "%s", base);
    if (key == 'i') bytes_printf(out, "%s", source->path ? name : source->typed);
    if (key == 'M') bytes_printf(out, "%s", source->typed);
    if (key == 'd') bytes_printf(out, "%.*s", slash ? (int)(slash - name) : 0, name);
    if (key == 'e') bytes_printf(out, "%s", extension ? extension : "");
    if (key == 't')
        bytes_printf(out, "%.*s", extension ? (int)(extension - 1 - base) : (int)strlen(base), base);
    if (key == 'l') bytes_printf(out, "%s", subject->image->label ? subject->image->label : "");
    for (const char *letter = source->format_name; key == 'm' && *letter; letter++)
        bytes_printf(out, "%c", toupper((unsigned char)*letter));
    return STATUS_OK;
}

/* Bytes are shown as they are while six digits hold them. */
static void print_file_size(int64_t bytes, Bytes *out) {
    double amount = (double)bytes;
    int steps = 0;
    for (; bytes >= 1000000 && amount >= 1024 && steps < 4; steps++)
        amount /= 1024;
    bytes_printf(out, "%.6g%sB", amount, (const char *[]){"", "Ki", "Mi", "Gi", "Ti"}[steps]);
}

static Status print_count(Subject *subject, int key, Bytes *out, Error *error) {
    const Source *source = subject->image->source;
    int quality = subject->style->quality > 0 ? (int)subject->style->quality : quality_of(source);
    if (key == 'b') print_file_size(source->file.st_size, out);
    if (key == 'B') bytes_printf(out, "%" PRId64, (int64_t)source->file.st_size);
    if (key == 'n') bytes_printf(out, "%" PRId64, subject->count);
    if (key == 'p') bytes_printf(out, "%" PRId64, subject->index);
    if (key == 's') bytes_printf(out, "%" PRId64, subject->image->scene);
    if (key == 'q') bytes_printf(out, "16");
    if (key == 'Q') bytes_printf(out, "%d", quality ? quality : 92);
    return STATUS_OK;
}

static Status print_geometry(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, false, error));
    const Metadata *metadata = &subject->description.metadata;
    const Source *source = subject->image->source;
    Size size = size_of(&subject->description.shape), first = source->path ? size_of(&source->shape) : size;
    Rectangle page = metadata->has_page ? metadata->page : (Rectangle){size};
    if (key == 'w' || key == 'h') bytes_printf(out, "%" PRId64, key == 'w' ? size.width : size.height);
    if (key == 'G') bytes_printf(out, "%" PRId64 "x%" PRId64, first.width, first.height);
    if (key == 'W' || key == 'H')
        bytes_printf(out, "%" PRId64, key == 'W' ? page.size.width : page.size.height);
    if (key == 'g' || key == 'P') bytes_printf(out, "%" PRId64 "x%" PRId64, page.size.width, page.size.height);
    if (key == 'g' || key == 'O' || key == 'X') bytes_printf(out, "%+" PRId64, page.at.x);
    if (key == 'g' || key == 'O' || key == 'Y') bytes_printf(out, "%+" PRId64, page.at.y);
    return STATUS_OK;
}

/* ImageMagick reads a gray JPEG as 256 levels. */
static int palette_size(const Subject *subject) {
    const Description *description = &subject->description;
    bool is_as_read = is_in_file(subject->image) && !subject->image->chain;
    return is_from(subject, "jpeg") && description->shape.channels == 1 && is_as_read
               ? 256
               : description->metadata.palette_size;
}

static int depth_of(const Subject *subject) {
    const Description *description = &subject->description;
    if (subject->style->depth != UNSET) return (int)subject->style->depth;
    if (is_from(subject, "xc")) return 16;
    const Source *source = subject->image->source;
    if (source->stored.is_bitmap) return 1;
    bool is_gray_png = is_from(subject, "png") && source->shape.channels == 1 && source->metadata.palette_size;
    uint32_t maxval = is_gray_png ? (uint32_t)source->metadata.palette_size - 1 : source->shape.maxval;
    return 32 - __builtin_clz(description->shape.maxval > UINT8_MAX ? description->shape.maxval : maxval);
}

enum { KEY_COLORSPACE = 256, KEY_CHANNELS, KEY_ORIENTATION, KEY_SAMPLING };

static Status print_layout(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, false, error));
    const Shape *shape = &subject->description.shape;
    bool is_gray = color_channels(shape) == 1, alpha = has_alpha(shape),
         has_palette = palette_size(subject) > 0;
    if (key == 'z') bytes_printf(out, "%d", depth_of(subject));
    if (key == 'A') bytes_printf(out, alpha ? "Blend" : "Undefined");
    if (key == 'r') bytes_printf(out, has_palette ? "PseudoClass " : "DirectClass ");
    if (key == 'r' || key == KEY_COLORSPACE)
        bytes_printf(out, counts_as_cmyk(subject->image) ? "CMYK" : is_gray ? "Gray" : "sRGB");
    if (key == 'r') bytes_printf(out, alpha ? " Alpha" : " ");
    if (key == KEY_CHANNELS)
        bytes_printf(out, "%s%c %d.0",
                     counts_as_cmyk(subject->image) ? "cmyk"
                     : is_gray                      ? "gray"
                                                    : "srgb",
                     alpha ? 'a' : ' ', shape->channels + has_palette + counts_as_cmyk(subject->image));
    return STATUS_OK;
}

const char *const orientation_names[] = {"Undefined", "TopLeft",  "TopRight",    "BottomRight", "BottomLeft",
                                         "LeftTop",   "RightTop", "RightBottom", "LeftBottom",  NULL};

static Status print_metadata(Subject *subject, int key, Bytes *out, Error *error) {
    TRY(describe(subject, false, error));
    const Metadata *metadata = &subject->description.metadata;
    const Source *source = subject->image->source;
    int units = subject->style->units;
    if (!units && (source->metadata.x_dpi > 0 || is_from(subject, "tiff")))
        units = source->stored.counts_per_cm ? UNITS_PER_CENTIMETRE : UNITS_PER_INCH;
    double dpi = key == 'x' ? metadata->x_dpi : metadata->y_dpi;
    /* ImageMagick keeps two decimals when it converts. */
    if (source->stored.counts_per_cm && units == UNITS_PER_INCH) dpi = round(100 * dpi) / 100;
    if (key == 'x' || key == 'y')
        bytes_printf(out, "%.7g", (dpi > 0 ? dpi : 72) / (units == UNITS_PER_CENTIMETRE ? CM_PER_INCH : 1));
    if (key == 'U')
        bytes_printf(out, "%s", (const char *[]){"Undefined", "PixelsPerInch", "PixelsPerCentimeter"}[units]);
    if (key == 'T') bytes_printf(out, "%d", (metadata->timing.delay_ms + 5) / 10);
    if (key == KEY_ORIENTATION)
        bytes_printf(out, "%s", orientation_names[clamp64(metadata->orientation, 0, 8)]);
    for (int c = 0; key == KEY_SAMPLING && c < source->shape.channels && metadata->jpeg_channels[c].across; c++)
        bytes_printf(out, "%s%dx%d", c ? "," : "", metadata->jpeg_channels[c].across,
                     metadata->jpeg_channels[c].down);
    return STATUS_OK;
}

const Property header_properties[] = {
    {"f", NULL, print_name, "The file's name, its folder, extension and stem, and its whole path."},
    {"d", "directory", print_name},
    {"e", "extension", print_name},
    {"t", "basename", print_name},
    {"i", "input", print_name},
    {"M", NULL, print_name, "The name as it was typed."},
    {"m", "magick", print_name, "The format."},
    {"l", "label", print_name, "The label."},
    {"bB", "size", print_count, "The file's size, with a unit and in bytes."},
    {"n", "scenes", print_count, "The number of images in the list."},
    {"sp", "scene", print_count, "The image's number in its file, and in the list."},
    {"Q", "quality", print_count, "The quality."},
    {"q", NULL, print_count, "16, the depth on which levels are counted."},
    {"w", "width", print_geometry, "The size."},
    {"h", "height", print_geometry},
    {"G", NULL, print_geometry, "The size in the file."},
    {"PgOWHXY", "page", print_geometry, "The virtual canvas and the offset on it, whole and in parts."},
    {"z", "depth", print_layout, "Bits in a sample."},
    {"Ar", NULL, print_layout, "Whether it has alpha; its class and colour space."},
    {"", "colorspace", print_layout, "Gray, sRGB or CMYK, without and with the channels.", KEY_COLORSPACE},
    {"", "channels", print_layout, NULL, KEY_CHANNELS},
    {"x", "resolution.x", print_metadata, "The resolution and its unit."},
    {"y", "resolution.y", print_metadata},
    {"U", "units", print_metadata},
    {"T", NULL, print_metadata, "A frame's delay, in hundredths of a second."},
    {"", "orientation", print_metadata, "As a name, such as RightTop.", KEY_ORIENTATION},
    {"", "jpeg:sampling-factor", print_metadata, "Such as 2x2,1x1,1x1.", KEY_SAMPLING},
    {0},
};

Status print_summary_line(Subject *subject, Bytes *out, Error *error) {
    TRY(describe(subject, false, error));
    const Source *source = subject->image->source;
    const Shape *shape = &subject->description.shape;
    const Metadata *metadata = &subject->description.metadata;
    Rectangle page = page_of(metadata, size_of(shape));
    if (source->path && strcmp(source->typed, source->name) != 0) bytes_printf(out, "%s=>", source->typed);
    TRY(print_name(subject, 'i', out, error));
    if (subject->count > 1 || subject->image->scene > 0)
        bytes_printf(out, "[%" PRId64 "]", subject->count > 1 ? subject->index : subject->image->scene);
    bytes_printf(out, " ");
    TRY(print_name(subject, 'm', out, error));
    bytes_printf(out, " %" PRId64 "x%" PRId64 " %" PRId64 "x%" PRId64 "%+" PRId64 "%+" PRId64 " %d-bit ",
                 shape->width, shape->height, page.size.width, page.size.height, page.at.x, page.at.y,
                 palette_size(subject) ? 8 : depth_of(subject));
    bytes_printf(out, counts_as_cmyk(subject->image) ? "CMYK "
                      : color_channels(shape) == 3   ? "sRGB "
                      : shape->maxval == 1 || (subject->image->is_bitmap && !palette_size(subject))
                          ? "Bilevel Gray "
                          : "Grayscale Gray ");
    if (palette_size(subject)) bytes_printf(out, "%dc ", palette_size(subject));
    bool ends_file = subject->index + 1 == subject->count || subject->image[1].source->path != source->path;
    bool shows_size = is_from(subject, "tiff") || is_from(subject, "webp") ? source->page == 0 : ends_file;
    if (source->path && shows_size) print_file_size(source->file.st_size, out), bytes_printf(out, " ");
    bytes_printf(out, "0.000u 0:00.000\n");
    return STATUS_OK;
}
