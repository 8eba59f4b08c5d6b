#include "cli/magick/commands/convert.h"

#include "cli/magick/commands/late_values.h"
#include "cli/magick/images/compose.h"
#include "cli/magick/images/evaluate.h"

Status prepare_list(Session *session, const Script *script, Error *error) {
    for (const Action *action = script->actions; action < output_action(script); action++)
        TRY(perform(session, action, error));
    return STATUS_OK;
}

Status run_convert(Session *session, Script *script, Error *error) {
    for (int index = 0; index < script->count;)
        TRY(script->actions[index].late_word ? settle_late_value(session, script, &index, error)
                                             : perform(session, &script->actions[index++], error));
    return STATUS_OK;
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
