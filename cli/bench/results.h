/* What the studies measure, in panels: each is one table, and one chart. */
#pragma once

#include "cli/bench/timed_stage.h"
#include "cuda/backend.h"

typedef enum { AXIS_NONE, AXIS_LENGTH, AXIS_BYTES, AXIS_BLOCK, AXIS_GROUP, AXIS_BITS } Axis;

typedef struct {
    const char *method;
    int64_t x;
    bool on_gpu, has_phases;
    Measurement time;
    double phases[TRIP_PHASES]; /* medians */
    int64_t bytes;              /* that it must read and write; 0 where that says nothing */
    char note[64];
} Row;

enum { MAX_ROWS = 96, MAX_PANELS = 32 };

typedef struct {
    const char *study;
    char title[96], remark[256];
    Axis axis; /* AXIS_NONE makes a bar chart */
    int count;
    Row rows[MAX_ROWS];
} Panel;

typedef struct {
    char machine[256];
    double copy_rate; /* the card's, in bytes a second */
    int count;
    Panel panels[MAX_PANELS];
} Results;

extern const char *const axis_names[], *const phase_names[TRIP_PHASES];

typedef struct {
    char text[32];
} Label;

Label x_label(Axis axis, int64_t x);
Label time_label(double ms);

/* Adds a sentence about `subject` to the panel's remark, with the sizes at which the rows of `method` beat the
 * CPU. The CPU's row must be the last of each size. */
void remark_on_wins(Panel *panel, const char *method, const char *subject);

void format_table(const Results *results, const Panel *panel, Bytes *out);
void format_json_rows(const Results *results, const Panel *panel, Bytes *out);
