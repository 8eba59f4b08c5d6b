/* Brings the images of a stage's operand to one layout. */
#pragma once

#include "ops/engine/operand.h"

/* For an op's plan(): points `stage->operand` at the same images with the channels and maxval of `layout`.
 * The copy is made once for each layout, and is freed with the original. */
Status stage_convert_operand(Stage *stage, const Shape *layout, Error *error);
