/* The colour names of CSS and X11. Where the two differ (gray, green, maroon, purple), X11's value holds, as it
 * does in Netpbm. */
#pragma once

#include "ops/core/numbers.h"

/* Sets `rgb` to 0xrrggbb, or returns false for an unknown name. Letter case and blanks do not count. */
bool find_named_color(const char *text, uint32_t *rgb);
