#include "ops/combine/typesetter.h"

#include <ctype.h>
#include <errno.h>
#include <math.h>
#include <pango/pangofc-fontmap.h>
#include <pango/pangoft2.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "ops/core/library.h"

/* Those of GLib and Fontconfig are found through Pango, which links to both. */
/* clang-format off */
#define PANGO_FUNCTIONS(X) \
    X(FcConfigAppFontAddFile) X(FcConfigDestroy) X(FcConfigGetFonts) X(FcInitLoadConfigAndFonts) \
    X(FcPatternAddString) X(g_free) X(g_object_unref) X(g_utf8_make_valid) X(g_utf8_validate) \
    X(pango_fc_font_description_from_pattern) \
    X(pango_fc_font_map_set_config) X(pango_fc_font_map_set_default_substitute) X(pango_font_description_free) \
    X(pango_font_description_from_string) X(pango_font_description_get_set_fields) \
    X(pango_font_description_set_absolute_size) X(pango_font_description_set_family) \
    X(pango_font_family_get_name) X(pango_font_map_create_context) X(pango_font_map_list_families) \
    X(pango_ft2_font_map_new) X(pango_ft2_render_layout) X(pango_layout_get_baseline) \
    X(pango_layout_get_pixel_extents) X(pango_layout_get_unknown_glyphs_count) \
    X(pango_layout_new) X(pango_layout_set_alignment) X(pango_layout_set_ellipsize) \
    X(pango_layout_set_font_description) X(pango_layout_set_single_paragraph_mode) X(pango_layout_set_text) \
    X(pango_layout_set_width) X(pango_layout_get_lines_readonly) X(pango_layout_get_size) \
    X(pango_context_set_matrix) X(pango_layout_get_context)
/* clang-format on */

static struct { PANGO_FUNCTIONS(LIBRARY_POINTER) } pango;
static Library library = {.purpose = "text",
                          .soname = "libpangoft2-1.0.so.0",
                          .package = "libpangoft2-1.0-0",
                          LIBRARY_FUNCTIONS(PANGO_FUNCTIONS, pango)};

/* Pango counts 1024ths of a pixel in an int. A character may be several ems wide. */
enum { MAX_EMS_TIMES_SIZE = 400000, MAX_LABEL_WIDTH = 1000000 };

struct Typesetter {
    PangoFontMap *fonts;
    PangoFontDescription *font;
    PangoLayout *layout;
    double size, degrees;
};

static PangoMatrix rotation(double degrees) {
    double cosine = cos(degrees * M_PI / 180), sine = sin(degrees * M_PI / 180);
    return (PangoMatrix){cosine, -sine, sine, cosine};
}

Offset turned_point(double degrees, Offset point) {
    PangoMatrix turn = rotation(degrees);
    double x = (double)point.x, y = (double)point.y;
    return (Offset){llround(turn.xx * x + turn.xy * y), llround(turn.yx * x + turn.yy * y)};
}

/* Makes Pango turn the text about the box's corner, and then put `origin` at that of the bitmap. */
static void set_turn(const Typesetter *typesetter, Offset origin) {
    PangoMatrix turn = rotation(typesetter->degrees);
    turn.x0 = (double)-origin.x, turn.y0 = (double)-origin.y;
    pango.pango_context_set_matrix(pango.pango_layout_get_context(typesetter->layout), &turn);
}

static Rectangle turned_bounds(double degrees, Rectangle box) {
    Offset start = turned_point(degrees, box.at), end = start;
    for (int corner = 1; corner < 4; corner++) {
        Offset at = turned_point(
            degrees, (Offset){box.at.x + corner % 2 * box.size.width, box.at.y + corner / 2 * box.size.height});
        start = (Offset){min64(start.x, at.x), min64(start.y, at.y)};
        end = (Offset){max64(end.x, at.x), max64(end.y, at.y)};
    }
    return (Rectangle){{end.x - start.x, end.y - start.y}, start};
}

/* An installed font may have the same name as the file's. */
static void prefer_file(FcPattern *pattern, gpointer path) {
    pango.FcPatternAddString(pattern, FC_FILE, path);
}

static Status choose_file(Typesetter *typesetter, const char *path, Error *error) {
    struct stat facts;
    if (access(path, R_OK) != 0 || stat(path, &facts) != 0)
        return FAIL(error, "cannot read the font %s: %s", path, strerror(errno));
    /* Fontconfig would search a folder, and wait for ever on a pipe. */
    if (!S_ISREG(facts.st_mode)) return FAIL(error, "%s is not a font file", path);
    FcConfig *config = pango.FcInitLoadConfigAndFonts();
    if (!config) return FAIL_MEMORY(error);
    pango.FcConfigAppFontAddFile(config, (const FcChar8 *)path);
    const FcFontSet *added = pango.FcConfigGetFonts(config, FcSetApplication);
    if (added && added->nfont > 0) {
        typesetter->font = pango.pango_fc_font_description_from_pattern(added->fonts[0], false);
        PangoFcFontMap *fonts = (PangoFcFontMap *)typesetter->fonts;
        pango.pango_fc_font_map_set_config(fonts, config);
        pango.pango_fc_font_map_set_default_substitute(fonts, prefer_file, (gpointer)path, NULL);
    }
    pango.FcConfigDestroy(config);
    return typesetter->font ? STATUS_OK : FAIL(error, "%s is not a font file", path);
}

/* Returns what follows `family` in `name`, or NULL. Case, blanks and hyphens do not count. */
static const char *after_family(const char *name, const char *family) {
    for (;; name++, family++) {
        name += strspn(name, " -");
        family += strspn(family, " -");
        if (!*family) return name;
        if (tolower((unsigned char)*name) != tolower((unsigned char)*family)) return NULL;
    }
}

/* Returns NULL unless `words` are all styles, such as Bold-Italic. */
static PangoFontDescription *parse_style(const char *words) {
    char style[256];
    snprintf(style, sizeof style, "%s", words);
    for (int tries = 0; tries < 2; tries++) {
        PangoFontDescription *font = pango.pango_font_description_from_string(style);
        if (!(pango.pango_font_description_get_set_fields(font) &
              (PANGO_FONT_MASK_FAMILY | PANGO_FONT_MASK_SIZE)))
            return font;
        pango.pango_font_description_free(font);
        for (char *hyphen = style; (hyphen = strchr(hyphen, '-'));)
            *hyphen = ' ';
    }
    return NULL;
}

/* Keeps the longest family that starts the name, and what follows it. */
static void try_family(const char *name, const char *tried, const char **family, const char **style) {
    const char *rest = after_family(name, tried);
    if (rest && (!*style || rest > *style)) *family = tried, *style = rest;
}

/* Pango itself would put another font in a missing one's place without a word. */
static Status choose_installed(Typesetter *typesetter, const char *name, const char *const *loose,
                               Error *error) {
    PangoFontFamily **families = NULL;
    int count = 0;
    pango.pango_font_map_list_families(typesetter->fonts, &families, &count);
    const char *family = NULL, *style = NULL;
    for (int i = 0; i < count; i++)
        try_family(name, pango.pango_font_family_get_name(families[i]), &family, &style);
    for (; loose && *loose; loose++)
        try_family(name, *loose, &family, &style);
    if (style) typesetter->font = parse_style(style);
    if (typesetter->font) pango.pango_font_description_set_family(typesetter->font, family);
    pango.g_free(families);
    if (typesetter->font) return STATUS_OK;
    return FAIL(error, "the font '%s' is neither installed nor a file; 'fc-list : family' lists the fonts",
                name);
}

Status typesetter_open(const TextStyle *style, Typesetter **opened, Error *error) {
    *opened = NULL;
    TRY(library_load(&library, error));
    Typesetter *typesetter = *opened = calloc(1, sizeof *typesetter);
    if (!typesetter) return FAIL_MEMORY(error);
    typesetter->size = style->size;
    typesetter->degrees = fmod(style->degrees, 360);
    typesetter->fonts = pango.pango_ft2_font_map_new();
    const char *font = style->font && strcasecmp(style->font, "sans-serif") != 0 ? style->font : "sans";
    bool is_file = strchr(font, '/') || (strchr(font, '.') && access(font, F_OK) == 0);
    TRY(is_file ? choose_file(typesetter, font, error)
                : choose_installed(typesetter, font, style->loose_families, error));
    pango.pango_font_description_set_absolute_size(typesetter->font, style->size * PANGO_SCALE);
    PangoContext *context = pango.pango_font_map_create_context(typesetter->fonts);
    typesetter->layout = pango.pango_layout_new(context);
    pango.g_object_unref(context);
    if (typesetter->degrees != 0) set_turn(typesetter, (Offset){0, 0});
    pango.pango_layout_set_font_description(typesetter->layout, typesetter->font);
    pango.pango_layout_set_text(typesetter->layout, "?", -1);
    if (is_file || pango.pango_layout_get_unknown_glyphs_count(typesetter->layout) == 0) return STATUS_OK;
    return FAIL(error, "no font is installed; install the package fonts-dejavu-core, or give --font a file");
}

void typesetter_close(Typesetter *typesetter) {
    if (!typesetter) return;
    if (typesetter->layout) pango.g_object_unref(typesetter->layout);
    pango.pango_font_description_free(typesetter->font);
    pango.g_object_unref(typesetter->fonts);
    free(typesetter);
}

static TextBox measure(PangoLayout *layout) {
    PangoRectangle ink, lines;
    pango.pango_layout_get_pixel_extents(layout, &ink, &lines);
    /* Pango measures the outlines before hinting has moved them to the grid of pixels. */
    int margin = ink.width > 0 && ink.height > 0 ? 2 : 0;
    return (TextBox){{lines.width, lines.height},
                     PANGO_PIXELS(pango.pango_layout_get_baseline(layout)),
                     ink.y - lines.y - margin,
                     {{ink.width + 2 * margin, ink.height + 2 * margin},
                      {ink.x - lines.x - margin, ink.y - lines.y - margin}}};
}

/* Returns a character for which the layout has only a box with its number, or 0. */
static uint32_t missing_character(PangoLayout *layout) {
    for (GSList *line = pango.pango_layout_get_lines_readonly(layout); line; line = line->next)
        for (GSList *run = ((PangoLayoutLine *)line->data)->runs; run; run = run->next) {
            const PangoGlyphString *glyphs = ((PangoGlyphItem *)run->data)->glyphs;
            for (int i = 0; i < glyphs->num_glyphs; i++)
                if (glyphs->glyphs[i].glyph & PANGO_GLYPH_UNKNOWN_FLAG)
                    return glyphs->glyphs[i].glyph & ~PANGO_GLYPH_UNKNOWN_FLAG;
        }
    return 0;
}

Status typeset_lines(Typesetter *typesetter, const char *text, Gravity gravity, TextBox *box, Error *error) {
    static const PangoAlignment alignments[] = {PANGO_ALIGN_LEFT, PANGO_ALIGN_CENTER, PANGO_ALIGN_RIGHT};
    if (!pango.g_utf8_validate(text, -1, NULL)) return FAIL_USAGE(error, "the text is not valid UTF-8");
    if ((double)strlen(text) * typesetter->size > MAX_EMS_TIMES_SIZE)
        return FAIL_USAGE(error, "the text is too long: at this size it may have %.0f bytes",
                          MAX_EMS_TIMES_SIZE / typesetter->size - .5);
    pango.pango_layout_set_alignment(typesetter->layout, alignments[gravity % 3]);
    pango.pango_layout_set_text(typesetter->layout, text, -1);
    *box = measure(typesetter->layout);
    box->ink = turned_bounds(typesetter->degrees, box->ink);
    uint32_t missing = missing_character(typesetter->layout);
    if (!missing) return STATUS_OK;
    return FAIL(error, "no installed font has the character U+%04X; install one, such as from fonts-noto",
                missing);
}

TextBox typeset_label(Typesetter *typesetter, const char *text, int64_t width, bool has_lines) {
    char *valid =
        pango.g_utf8_make_valid(text, (gssize)strnlen(text, (size_t)(MAX_EMS_TIMES_SIZE / typesetter->size)));
    pango.pango_layout_set_single_paragraph_mode(typesetter->layout, !has_lines);
    pango.pango_layout_set_alignment(typesetter->layout, has_lines ? PANGO_ALIGN_CENTER : PANGO_ALIGN_LEFT);
    pango.pango_layout_set_ellipsize(typesetter->layout, PANGO_ELLIPSIZE_MIDDLE);
    pango.pango_layout_set_width(typesetter->layout, (int)min64(width, MAX_LABEL_WIDTH) * PANGO_SCALE);
    pango.pango_layout_set_text(typesetter->layout, valid, -1);
    pango.g_free(valid);
    return measure(typesetter->layout);
}

int64_t typesetter_line_room(Typesetter *typesetter) {
    int height = 0;
    pango.pango_layout_set_text(typesetter->layout, "", -1);
    pango.pango_layout_get_size(typesetter->layout, NULL, &height);
    int ascent = pango.pango_layout_get_baseline(typesetter->layout);
    return PANGO_PIXELS_CEIL(ascent) + PANGO_PIXELS_CEIL(height - ascent);
}

void typesetter_draw(Typesetter *typesetter, Rectangle window, uint8_t *opacities) {
    FT_Bitmap bitmap = {.rows = (unsigned)window.size.height,
                        .width = (unsigned)window.size.width,
                        .pitch = (int)window.size.width,
                        .buffer = opacities,
                        .num_grays = 256,
                        .pixel_mode = FT_PIXEL_MODE_GRAY};
    PangoRectangle lines;
    pango.pango_layout_get_pixel_extents(typesetter->layout, NULL, &lines);
    memset(opacities, 0, (size_t)(window.size.width * window.size.height));
    if (typesetter->degrees != 0) set_turn(typesetter, window.at), window.at = (Offset){0, 0};
    pango.pango_ft2_render_layout(&bitmap, typesetter->layout, -(int)window.at.x - lines.x,
                                  -(int)window.at.y - lines.y);
}
