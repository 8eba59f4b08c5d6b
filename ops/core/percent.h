/* Percentages on the command line. */
#pragma once

#include "ops/core/option.h"

/* Stores 50 for "50%", as a double between the option's limits. Only 0 may lack the sign, since 0.5 or 50 alone
 * could also be a share or a sample's value. */
Status parse_percentage(const Option *option, const char *text, void *field, Error *error);
