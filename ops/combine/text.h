/* Writes text on an image. It is drawn once, on the host, and is then an overlay for composite. */
#pragma once

#include "ops/combine/typesetter.h"
#include "ops/engine/op.h"

typedef struct {
    const char *text;
    TextStyle style;
    Gravity gravity;
    Offset offset;
    bool at_baseline; /* with the default gravity: `offset` places the first baseline, and not the box's top */

    TextBox box;      /* prepared */
    Operand *letters; /* prepared: the box's ink, or NULL if there is none */
} TextParams;

extern const Op text_op;
