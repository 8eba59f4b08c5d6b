/* The images that every case is tried on. */
#pragma once

#include "ops/core/image.h"

/* Gives input `index`, or false past the last. */
bool input_shape(int index, Shape *shape);

/* Noise, or for some indices the worst cases: all white, or only black and white. */
void input_pixels(int index, const Shape *shape, uint8_t *pixels);
