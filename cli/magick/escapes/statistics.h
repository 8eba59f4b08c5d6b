/* Figures over all of an image's channels, alpha included, with ImageMagick's white. */
#pragma once

#include "cli/magick/escapes/property.h"

enum { STATISTIC_MEAN, STATISTIC_DEVIATION, STATISTIC_MIN, STATISTIC_MAX, STATISTIC_OPAQUE, STATISTIC_COUNT };

Status measure_statistic(Subject *subject, int statistic, double *value, Error *error);
