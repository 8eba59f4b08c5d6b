/* magick, convert and composite: one list of images, and one output. */
#pragma once

#include "cli/magick/images/session.h"
#include "cli/magick/script.h"

/* Does every action but the last, which is the output's. */
Status prepare_list(Session *session, const Script *script, Error *error);

static inline const Action *output_action(const Script *script) {
    return &script->actions[script->count - 1];
}

Status run_convert(Session *session, Script *script, Error *error);
Status run_composite(Session *session, const Script *script, Error *error);
