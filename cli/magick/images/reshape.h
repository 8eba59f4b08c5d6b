/* The planners that several words share, with the reading and writing of files. */
#pragma once

#include "cli/magick/action.h"

/* The `choice` of a resampling action. */
enum { RESAMPLE_RESIZE, RESAMPLE_THUMBNAIL, RESAMPLE_SCALE, RESAMPLE_SAMPLE };

/* Resizes to the action's geometry. */
Status plan_resampling_action(Plan *plan, const Action *action, Error *error);
/* An action like `model` that does so. */
Action resampling_action(const Action *model, const Geometry *geometry, int method);
/* Its Filter. ImageMagick avoids Lanczos's ringing where that `would_show`: for alpha, palettes and enlarging.
 */
int resampling_filter(const Action *action, bool would_show);

/* The size in which ImageMagick reads a JPEG under the action's jpeg:size, and the planner that gives it. */
Size hinted_size(const Action *hint, Size image);
Status plan_size_hint(Plan *plan, const Action *action, Error *error);

/* Turns and mirrors as EXIF's `orientation` says, and moves the virtual canvas along. */
Status plan_orientation(Plan *plan, int orientation, Error *error);
Status plan_auto_orient(Plan *plan, const Action *action, Error *error);

/* Keeps the rectangle of the action's geometry and gravity, which counts on the virtual canvas. */
Status plan_crop_action(Plan *plan, const Action *action, Error *error);

/* Lays the image on a canvas of `color`, which shows through it unless the action's -compose is Copy or
 * Src. For any other blend than Over, the action's overlay must be the image itself. */
Status plan_on_canvas(Plan *plan, const Action *action, Size size, Offset at, Color color, Error *error);
/* Adds the margins of the action's geometry. */
Status plan_border(Plan *plan, const Action *action, Error *error);
/* Lays the image in its place on a transparent canvas, of the action's geometry or else the virtual one's. */
Status plan_coalesce(Plan *plan, const Action *action, Error *error);
