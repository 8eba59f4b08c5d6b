#include "cli/magick/words/metadata.h"

#include <fnmatch.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "cli/magick/escapes/expand.h"
#include "cli/magick/escapes/header.h"
#include "cli/magick/images/evaluate.h"
#include "cli/magick/images/read.h"
#include "cli/magick/words/settings.h"
#include "formats/metadata/texts.h"
#include "ops/color/icc/standard.h"
#include "ops/engine/planner.h"

static Status plan_strip(Plan *plan, const Action *action, Error *error) {
    metadata_drop_blocks(&plan->metadata);
    plan->metadata.leaves_page_unwritten = true;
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
    if (is_listed(action->text, "iptc", "iptc")) bytes_free(&plan->metadata.iptc);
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

static Status add_profile(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    Action for_inks = *action;
    for_inks.prepared.profile.allows_cmyk = true;
    for (ListedImage *image = list.at; image < list.at + list.count; image++)
        TRY(is_in_file(image) && counts_as_cmyk(image) ? add_made_action(session, image, for_inks, error)
                                                       : add_action(session, image, action, error));
    return STATUS_OK;
}

/* An image without a profile is only labelled with the new one, unless its inks have been read as sRGB. */
static Status plan_profile(Plan *plan, const Action *action, Error *error) {
    const ProfileParams *profile = &action->prepared.profile;
    if (!is_cmyk_profile(&profile->icc) && (plan->metadata.icc.size > 0 || profile->allows_cmyk))
        return plan_add(plan, (Step){&profile_op, profile}, error);
    bytes_free(&plan->metadata.icc);
    bytes_append(&plan->metadata.icc, profile->icc.data, profile->icc.size);
    return bytes_status(&plan->metadata.icc, error);
}

static Status plan_orient(Plan *plan, const Action *action, Error *error) {
    plan->metadata.orientation = action->choice;
    return STATUS_OK;
}

static Status set_text(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (ListedImage *image = list.at; image < list.at + list.count; image++) {
        Note note = {image->notes, action->key};
        TRY(expand_for_image(session, image, action->text, &action->style, &note.text, error));
        if (strcasecmp(action->key, "label") == 0) image->label = note.text;
        if (!(image->notes = session_copy(session, &note, sizeof note))) return FAIL_MEMORY(error);
    }
    return STATUS_OK;
}

static Status set_comments(Session *session, const Action *action, Error *error) {
    ImageList list = current_list(session);
    for (ListedImage *image = list.at; image < list.at + list.count; image++)
        TRY(set_comment(session, image, action->text, &action->style, error));
    return STATUS_OK;
}

static Status parse_set_value(const Option *option, const char *text, void *field, Error *error) {
    Action *action = field;
    if (strcasecmp(action->key, "delay") == 0) {
        action->plan = plan_delay;
        action->perform = NULL;
        return parse_delay(option, text, &action->count, error);
    }
    if (strcasecmp(action->key, "comment") == 0)
        action->perform = set_comments;
    else if (strcasecmp(action->key, "label") != 0 && strncasecmp(action->key, NAME_KEY, strlen(NAME_KEY)) != 0)
        return FAIL_USAGE(error, "gpuimg does not support the key '%s'", show_name(action->key).text);
    return parse_pattern(option, text, &action->text, error);
}

static Status check_unset_key(const Action *action, Error *error) {
    if (is_listed("comment,date:*,thumb::*,software", action->key, "")) return STATUS_OK;
    return FAIL_USAGE(error, "gpuimg does not support this key");
}

static Status plan_unset(Plan *plan, const Action *action, Error *error) {
    texts_remove(&plan->metadata.texts, action->key);
    return bytes_status(&plan->metadata.texts, error);
}

static const Word words[] = {
    {"-strip", .plan = plan_strip, .effect = SETS_METADATA,
     .help = "Removes the colour profile, without converting, EXIF, XMP and IPTC data, and all text. A PNG "
             "then stores no virtual canvas."},
    {"-profile", "FILE", parse_profile, .perform = add_profile, .plan = plan_profile, .effect = MAPS_COLORS,
     .help = "Converts from the embedded ICC profile, if there is one, and embeds this one. A CMYK profile "
             "only serves to read a CMYK file that has none."},
    {"+profile", "PATTERNS", parse_text, ARGUMENT(text), .plan = plan_removal, .effect = SETS_METADATA,
     .help = "Removes those of icc, exif, iptc and xmp that match, as in `'!icc,*'`."},
    {"-orient", "NAME", parse_choice, ARGUMENT(choice), .choices = orientation_names, .plan = plan_orient,
     .effect = MOVES_PIXELS, .help = "Changes the record, and not the pixels."},
    {"-set", "KEY", parse_text, ARGUMENT(key), .second_value = "VALUE", .parse_second = parse_set_value,
     .perform = set_text, .effect = SETS_METADATA,
     .help = "`delay`, `label`, `comment`, or `filename:KEY` for an output's name."},
    {"+set", "KEY", parse_text, ARGUMENT(key), .check = check_unset_key, .plan = plan_unset,
     .effect = SETS_METADATA,
     .help = "Removes `comment` or `software`. `date:*` and `Thumb::*` are never written."},
    {0},
};

const WordGroup metadata_words = {"Metadata", words};
