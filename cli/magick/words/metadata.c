#include "cli/magick/words/metadata.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>

#include "ops/engine/planner.h"

static Status plan_strip(Plan *plan, const Action *action, Error *error) {
    Metadata *metadata = &plan->metadata;
    bytes_free(&metadata->icc);
    bytes_free(&metadata->exif);
    bytes_free(&metadata->xmp);
    bytes_free(&metadata->tags);
    return STATUS_OK;
}

/* The first pattern that matches decides, and one that starts with '!' keeps the block. */
static bool is_listed(const char *patterns, const char *name, const char *other_name) {
    for (; *patterns; patterns += strspn(patterns, ", ")) {
        char pattern[64];
        int length = (int)strcspn(patterns, ", "), keeps = *patterns == '!';
        snprintf(pattern, sizeof pattern, "%.*s", length, patterns);
        if (fnmatch(pattern + keeps, name, FNM_CASEFOLD) == 0 ||
            fnmatch(pattern + keeps, other_name, FNM_CASEFOLD) == 0)
            return !keeps;
        patterns += length;
    }
    return false;
}

static Status plan_removal(Plan *plan, const Action *action, Error *error) {
    if (is_listed(action->text, "icc", "icm")) bytes_free(&plan->metadata.icc);
    if (is_listed(action->text, "exif", "app1")) bytes_free(&plan->metadata.exif);
    if (is_listed(action->text, "xmp", "xmp")) bytes_free(&plan->metadata.xmp);
    return STATUS_OK;
}

static Status parse_profile(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    action->preparer = &profile_op;
    action->sets_colorspace = true;
    action->prepared.profile.name = text;
    return STATUS_OK;
}

/* An image without a profile is only labelled with the new one. */
static Status plan_profile(Plan *plan, const Action *action, Error *error) {
    const ProfileParams *profile = &action->prepared.profile;
    if (plan->metadata.icc.size > 0) return plan_add(plan, (Step){&profile_op, profile}, error);
    bytes_append(&plan->metadata.icc, profile->icc.data, profile->icc.size);
    return bytes_status(&plan->metadata.icc, error);
}

static const Word words[] = {
    {"-strip", .plan = plan_strip, .effect = SETS_METADATA,
     .help = "Removes the colour profile, without converting, and EXIF and XMP data."},
    {"-profile", "FILE", parse_profile, .plan = plan_profile, .effect = MAPS_COLORS,
     .help = "Converts from the embedded RGB or gray ICC profile, if there is one, and embeds this one."},
    {"+profile", "PATTERNS", parse_text, ARGUMENT(text), .plan = plan_removal, .effect = SETS_METADATA,
     .help = "Removes those of icc, exif and xmp that match, as in `'!icc,*'`."},
    {0},
};

const WordGroup metadata_words = {"Metadata", words};
