#include "cli/magick/commands/late_values.h"

#include "cli/magick/escapes/expand.h"
#include "cli/magick/images/evaluate.h"

static Status resume_for(Session *session, int64_t image, Script *script, int index, const Action *late,
                         Error *error) {
    const char *value = NULL;
    TRY(expand_for_image(session, &current_list(session).at[image], late->late_word[1], &late->style, &value,
                         error));
    return script_resume(script, index, late, value, error);
}

/* Performs the action on image number `*image` in a list of its own, puts the results in its place, and steps
 * past them. */
static Status perform_on_one(Session *session, int64_t *image, const Action *action, Error *error) {
    const Action *lasting = session_copy(session, action, sizeof *action);
    if (!lasting) return FAIL_MEMORY(error);
    TRY(add_image(session, current_list(session).at[*image], error));
    session->starts[++session->depth] = session->count - 1;
    TRY(perform(session, lasting, error));
    ImageList results = current_list(session);
    session->count = session->starts[session->depth--];
    results.at = session_copy(session, results.at, (size_t)results.count * sizeof *results.at);
    if (!results.at) return FAIL_MEMORY(error);
    TRY(replace_images(session, *image, 1, results.at, results.count, error));
    *image += results.count;
    return STATUS_OK;
}

Status settle_late_value(Session *session, Script *script, int *index, Error *error) {
    const Action late = script->actions[*index];
    int64_t count = current_list(session).count;
    if (count == 0) return FAIL(error, "there is no image for the escapes of %s", late.name);
    if (late.is_for_list || !(late.plan || late.perform))
        return resume_for(session, 0, script, *index, &late, error);
    for (int64_t image = 0; count > 0; count--) {
        TRY(resume_for(session, image, script, *index, &late, error));
        TRY(perform_on_one(session, &image, &script->actions[*index], error));
    }
    ++*index;
    return STATUS_OK;
}
