/* montage: the list becomes sheets of thumbnails. */
#pragma once

#include "cli/magick/images/session.h"
#include "cli/magick/script.h"

Status run_montage(Session *session, const Script *script, Error *error);
