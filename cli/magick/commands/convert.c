#include "cli/magick/commands/convert.h"

#include "cli/magick/images/compose.h"
#include "cli/magick/images/evaluate.h"

Status prepare_list(Session *session, const Script *script, Error *error) {
    for (const Action *action = script->actions; action < output_action(script); action++)
        TRY(perform(session, action, error));
    return STATUS_OK;
}

Status run_convert(Session *session, const Script *script, Error *error) {
    TRY(prepare_list(session, script, error));
    return perform(session, output_action(script), error);
}

/* The overlay is named first. */
Status run_composite(Session *session, const Script *script, Error *error) {
    const Action *output = output_action(script);
    TRY(prepare_list(session, script, error));
    ImageList list = current_list(session);
    if (list.count >= 2) {
        ListedImage overlay = list.at[0];
        overlay.placement = &output->style.geometry;
        list.at[0] = list.at[1];
        list.at[1] = overlay;
    }
    TRY(composite_list(session, output, error));
    return perform(session, output, error);
}
