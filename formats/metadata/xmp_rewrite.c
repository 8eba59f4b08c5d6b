/* XMP is XML in which each property is an attribute or a child of an rdf:Description. Expat parses it, and all
 * that stays is copied. A writer may choose any prefixes, so names are compared without them. */
#include "formats/metadata/xmp_rewrite.h"

#include <expat.h>
#include <string.h>
#include <strings.h>

#include "formats/metadata/keep.h"
#include "ops/core/library.h"

/* clang-format off */
#define EXPAT_FUNCTIONS(X) \
    X(XML_GetErrorCode) X(XML_Parse) X(XML_ParserCreate) X(XML_ParserFree) X(XML_SetDefaultHandler) \
    X(XML_SetElementHandler) X(XML_SetStartDoctypeDeclHandler) X(XML_SetUserData) X(XML_SetXmlDeclHandler) \
    X(XML_StopParser)
/* clang-format on */

static struct { EXPAT_FUNCTIONS(LIBRARY_POINTER) } expat;
static Library library = {.purpose = "XMP data",
                          .soname = "libexpat.so.1",
                          .package = "libexpat1",
                          LIBRARY_FUNCTIONS(EXPAT_FUNCTIONS, expat)};

static const char *const of_the_old_file[] = {
    "Orientation", "ImageWidth", "ImageLength", "PixelXDimension", "PixelYDimension", "XResolution",
    "YResolution", "ResolutionUnit", "BitsPerSample", "SamplesPerPixel", "Compression",
    "PhotometricInterpretation", "format", "ICCProfile", "ColorMode", "Thumbnails", "HasExtendedXMP",
    /* Photoshop lists here every file that was ever pasted in, which often outgrows a JPEG's marker. */
    "DocumentAncestors",
    /* Phones point with these to pictures, videos and gain maps that follow the old file's pixels. */
    "Directory", "MotionPhoto", "MicroVideo", "MicroVideoOffset", "Data", NULL};
static const char *const of_the_geometry[] = {"Regions",     "RegionInfo",      "ImageRegion",
                                              "SubjectArea", "SubjectLocation", NULL};
static const char *const of_the_rights[] = {"rights", "creator",    "Credit",       "Marked",
                                            "Owner",  "UsageTerms", "WebStatement", NULL};

typedef struct {
    XML_Parser parser;
    unsigned keep;
    Edit edit;
    Bytes out;
    int depth;             /* of the element being read */
    int description_depth; /* of the outermost rdf:Description that is open, or 0 */
    int dropped_depth;     /* of the element that is being left out, or 0 */
    int properties_kept;
} Rewriter;

static const char *without_prefix(const char *name) {
    const char *colon = strchr(name, ':');
    return colon ? colon + 1 : name;
}

static bool is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0)
        names++;
    return *names != NULL;
}

/* Drones write their own GpsLatitude or Latitude beside EXIF's GPSLatitude. */
static bool is_position(const char *name) {
    return strncasecmp(name, "GPS", 3) == 0 || strcasestr(name, "latitude") || strcasestr(name, "longitude") ||
           strcasestr(name, "altitude");
}

/* Decides on an element or an attribute. A position is looked for at every depth, and the rest in properties.
 */
static bool keeps(Rewriter *rewriter, const char *full_name, bool is_property) {
    if (strncmp(full_name, "xml", 3) == 0 || strncmp(full_name, "rdf:", 4) == 0) return true;
    const char *name = without_prefix(full_name);
    unsigned keep = rewriter->keep;
    bool kept = true;
    if (is_position(name))
        kept = keep & KEEP_GPS;
    else if (is_property && is_among(name, of_the_rights))
        kept = keep & (KEEP_XMP | KEEP_COPYRIGHT);
    else if (is_property)
        kept = keep & KEEP_XMP && !is_among(name, of_the_old_file) &&
               !(rewriter->edit == EDIT_GEOMETRY && is_among(name, of_the_geometry));
    rewriter->properties_kept += kept && is_property;
    return kept;
}

static void append_attribute(Bytes *out, const char *name, const char *value) {
    bytes_printf(out, " %s=\"", name);
    for (; *value; value++)
        if (strchr("\"&<\t\n\r", *value))
            bytes_printf(out, "&#%d;", *value);
        else
            bytes_append(out, value, 1);
    bytes_append(out, "\"", 1);
}

static void on_start(void *context, const char *name, const char **attributes) {
    Rewriter *rewriter = context;
    int depth = ++rewriter->depth;
    if (rewriter->dropped_depth) return;
    if (!keeps(rewriter, name, rewriter->description_depth && depth == rewriter->description_depth + 1)) {
        rewriter->dropped_depth = depth;
        return;
    }
    if (!rewriter->description_depth && strcmp(without_prefix(name), "Description") == 0)
        rewriter->description_depth = depth;
    bytes_printf(&rewriter->out, "<%s", name);
    for (; *attributes; attributes += 2)
        if (keeps(rewriter, attributes[0], depth == rewriter->description_depth))
            append_attribute(&rewriter->out, attributes[0], attributes[1]);
    bytes_append(&rewriter->out, ">", 1);
}

static void on_end(void *context, const char *name) {
    Rewriter *rewriter = context;
    if (!rewriter->dropped_depth) bytes_printf(&rewriter->out, "</%s>", name);
    if (rewriter->depth == rewriter->dropped_depth) rewriter->dropped_depth = 0;
    if (rewriter->depth == rewriter->description_depth) rewriter->description_depth = 0;
    rewriter->depth--;
}

/* Outside the root element, blanks are only room for editing in place. */
static void on_other_text(void *context, const char *text, int length) {
    Rewriter *rewriter = context;
    if (!rewriter->dropped_depth && (rewriter->depth > 0 || text[0] == '<'))
        bytes_append(&rewriter->out, text, (size_t)length);
}

/* The copy is UTF-8, whatever the declaration said, so that is left out. */
static void on_declaration(void *context, const char *version, const char *encoding, int standalone) {}

/* XMP has no document type, and one could define entities that grow without end. */
static void on_doctype(void *context, const char *name, const char *system, const char *public,
                       int has_subset) {
    expat.XML_StopParser(((Rewriter *)context)->parser, XML_FALSE);
}

Status xmp_rewrite(Metadata *metadata, unsigned keep, bool *is_damaged, Error *error) {
    Bytes *xmp = &metadata->xmp;
    *is_damaged = false;
    if (!(keep & (KEEP_XMP | KEEP_COPYRIGHT | KEEP_GPS))) bytes_free(xmp);
    while (xmp->size > 0 && xmp->data[xmp->size - 1] == '\0')
        xmp->size--;
    if (xmp->size == 0) return STATUS_OK;
    TRY(library_load(&library, error));
    Rewriter rewriter = {.parser = expat.XML_ParserCreate(NULL), .keep = keep, .edit = metadata->edit};
    if (!rewriter.parser) return FAIL_MEMORY(error);
    expat.XML_SetUserData(rewriter.parser, &rewriter);
    expat.XML_SetElementHandler(rewriter.parser, on_start, on_end);
    expat.XML_SetDefaultHandler(rewriter.parser, on_other_text);
    expat.XML_SetXmlDeclHandler(rewriter.parser, on_declaration);
    expat.XML_SetStartDoctypeDeclHandler(rewriter.parser, on_doctype);
    *is_damaged = expat.XML_Parse(rewriter.parser, (const char *)xmp->data,
                                  (int)min64((int64_t)xmp->size, INT32_MAX), XML_TRUE) != XML_STATUS_OK;
    rewriter.out.out_of_memory |= expat.XML_GetErrorCode(rewriter.parser) == XML_ERROR_NO_MEMORY;
    expat.XML_ParserFree(rewriter.parser);
    bytes_free(xmp);
    *xmp = rewriter.out;
    TRY(bytes_status(xmp, error));
    if (*is_damaged || rewriter.properties_kept == 0) bytes_free(xmp);
    return STATUS_OK;
}
