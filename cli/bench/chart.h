#pragma once

#include "cli/bench/results.h"

/* One SVG document with a chart for each panel. */
void draw_charts(const Results *results, Bytes *svg);
