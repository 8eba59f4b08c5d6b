/* Each study adds its panels to the bench's results. */
#pragma once

#include "cli/bench/race.h"

Status study_mandel(Bench *bench, Error *error);

Status study_sum(Bench *bench, Error *error);
Status study_scan(Bench *bench, Error *error);
Status study_compact(Bench *bench, Error *error);
Status study_sort(Bench *bench, Error *error);

/* reflect, init or enlarge, by bench->study. */
Status study_move(Bench *bench, Error *error);
