/* Each study adds its panels to the bench's results. */
#pragma once

#include "cli/bench/race.h"

Status study_mandel(Bench *bench, Error *error);

Status study_sum(Bench *bench, Error *error);
Status study_scan(Bench *bench, Error *error);
Status study_compact(Bench *bench, Error *error);
Status study_sort(Bench *bench, Error *error);

Status study_reflect(Bench *bench, Error *error);
Status study_init(Bench *bench, Error *error);
Status study_enlarge(Bench *bench, Error *error);
