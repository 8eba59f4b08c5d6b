/* mpr:NAME, which puts images aside for later in the same command. */
#pragma once

#include "cli/magick/images/session.h"

/* Keeps the current list under the name, in place of any earlier one. */
Status store_list(Session *session, const FileName *name, Error *error);
/* The images stay in place until the session is cleared. */
Status find_stored_list(const Session *session, const FileName *name, ImageList *list, Error *error);
