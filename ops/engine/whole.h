/* Runs a stage on all of its input at once, as one band. */
#pragma once

#include "ops/engine/worker.h"

/* The caller fills in `in`, `out` and any `table`. */
Band whole_band(const Stage *stage, Worker *worker, int threads);

/* The work may be unfinished until whole_finish(), which hands the band's note to the op. */
Status whole_start(Band *band, Worker *worker, const Backend *backend, Error *error);
Status whole_finish(Stage *stage, Worker *worker, const Backend *backend, Error *error);
