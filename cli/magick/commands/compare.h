/* compare: a figure on standard error, and a picture of where two images differ. */
#pragma once

#include "cli/magick/images/session.h"
#include "cli/magick/script.h"

Status run_compare(Session *session, const Script *script, bool *differs, Error *error);
