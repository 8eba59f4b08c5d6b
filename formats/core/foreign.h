#pragma once

#include "formats/io/input.h"

/* Fails, naming what the input is, if it is a known kind of file that we do not read. */
Status refuse_foreign(Input *input, Error *error);
