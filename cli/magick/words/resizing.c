#include "cli/magick/words/resizing.h"

#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/reshape.h"
#include "ops/geometry/resize/weights.h"

static Status parse_resampling(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    action->choice = (int)option->min;
    return parse_geometry(option, text, &action->geometry, error);
}

static Status parse_filter(const Option *option, const char *text, void *field, Error *error) {
    static const int filters[] = {
        FILTER_SAMPLE,    FILTER_BOX,           FILTER_BILINEAR,       FILTER_CATROM,
        FILTER_MITCHELL,  FILTER_LANCZOS,       FILTER_HERMITE,        FILTER_GAUSSIAN,
        FILTER_QUADRATIC, FILTER_SPLINE,        FILTER_ROBIDOUX,       FILTER_ROBIDOUX_SHARP,
        FILTER_LANCZOS2,  FILTER_LANCZOS_SHARP, FILTER_LANCZOS2_SHARP, FILTER_HANN,
        FILTER_HAMMING,   FILTER_BLACKMAN,      FILTER_BARTLETT,       FILTER_WELCH,
        FILTER_COSINE,    FILTER_KAISER,        FILTER_PARZEN,         FILTER_BOHMAN,
        FILTER_SINC,      FILTER_SINC,          FILTER_JINC,           FILTER_LAGRANGE,
        FILTER_SPLINE16,  FILTER_MAGIC_2013,    FILTER_MAGIC_2021,     FILTER_SPLINE,
        FILTER_HANN,      FILTER_WELCH,         FILTER_LANCZOS,        UNSET};
    int index = 0;
    TRY(parse_choice(option, text, &index, error));
    *(int *)field = filters[index];
    return STATUS_OK;
}

static Status plan_bare_thumbnail(Plan *plan, const Action *action, Error *error) {
    metadata_drop_descriptions(&plan->metadata);
    plan->metadata.page = (Rectangle){0};
    return STATUS_OK;
}

static const Action bare_thumbnail = {.plan = plan_bare_thumbnail, .effect = MOVES_PIXELS};

static Status make_thumbnails(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++)
        TRY(add_action(session, &list.at[i], action, error));
    return perform(session, &bare_thumbnail, error);
}

static Status place_or_resize(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (int64_t i = 0; i < list.count; i++) {
        if (action->geometry.has_offset)
            list.at[i].placement = &action->geometry;
        else
            TRY(add_action(session, &list.at[i], action, error));
    }
    return STATUS_OK;
}

static Status check_support(const Action *action, Error *error) {
    if (action->style.defines.filter_support == 0 || action->style.filter == FILTER_BILINEAR) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg supports -define filter:support only with -filter Triangle");
}

#define RESAMPLES(method) "GEOMETRY", parse_resampling, .min = (method), .plan = plan_resampling_action
#define FILTERS                                                                                                \
    .choices =                                                                                                 \
        NAMES("Point", "Box", "Triangle", "Catrom", "Mitchell", "Lanczos", "Hermite", "Gaussian", "Quadratic", \
              "Spline", "Robidoux", "RobidouxSharp", "Lanczos2", "LanczosSharp", "Lanczos2Sharp", "Hann",      \
              "Hamming", "Blackman", "Bartlett", "Welch", "Cosine", "Kaiser", "Parzen", "Bohman", "Sinc",      \
              "SincFast", "Jinc", "Lagrange", "CubicSpline", "MagicKernelSharp2013", "MagicKernelSharp2021",   \
              "Cubic", "Hanning", "Welsh", "LanczosRadius", "Undefined")

static const Word words[] = {
    {"-resize", RESAMPLES(RESAMPLE_RESIZE), .check = check_support,
     .help = "With Lanczos, or Mitchell to enlarge and for an image with alpha or a palette."},
    {"-thumbnail", RESAMPLES(RESAMPLE_THUMBNAIL), .check = check_support, .perform = make_thumbnails,
     .help = "With Lanczos. It also removes EXIF, XMP and IPTC data, all text, and the virtual canvas."},
    {"-scale", RESAMPLES(RESAMPLE_SCALE), .help = "By averaging the pixels that are covered."},
    {"-sample", RESAMPLES(RESAMPLE_SAMPLE), .help = "By picking pixels."},
    {"-geometry", RESAMPLES(RESAMPLE_RESIZE), .role = ROLE_EARLY_OPERATOR, .check = check_support,
     .perform = place_or_resize,
     .help = "With an offset, the place and size for `-composite`. Without one, a resize."},
    {"-filter", "NAME", parse_filter, SETTING(filter), FILTERS, .help = "For `-resize` and `-thumbnail`."},
    {"+filter", NULL, parse_filter, SETTING(filter), FILTERS, .implied = "Undefined"},
    {0},
};

const WordGroup resizing_words = {"Resizing", words};
