/* Small medians on the CPU: a selection network, as a program whose every step works on a chunk of a row. */
#pragma once

#include "ops/filter/median.h"

/* Leaves the program in the stage's table. */
Status median_program_plan(Stage *stage, Error *error);

extern const BandFunction median_by_program[ISA_COUNT];
