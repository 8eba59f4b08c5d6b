/* Figures over all of an image's channels, alpha included, with ImageMagick's white. */
#pragma once

#include "cli/magick/escapes/property.h"

Status measure_statistic(Subject *subject, int statistic, double *value, Error *error);
