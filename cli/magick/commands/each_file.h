/* mogrify and identify: each file is a list of its own, and gets the operators that stand before it. A file
 * that fails is reported, and the others go on. */
#pragma once

#include "cli/magick/images/session.h"
#include "cli/magick/script.h"

Status run_mogrify(Session *session, const Script *script, Error *error);
Status run_identify(Session *session, const Script *script, Error *error);
