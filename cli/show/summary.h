/* What is said on standard error once a run has ended. */
#pragma once

#include "cli/run/runner.h"

/* Counts a batch's files. It stays silent in a script unless some were not done. */
void print_summary(const Totals *totals, double total_ms);

/* For --time: the device, and where the milliseconds went. */
void print_times(const Runner *runner, double total_ms);
