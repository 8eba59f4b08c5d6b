/* Carries every band of a pass from its input to its output. Private to the executor. */
#pragma once

#include "ops/engine/pass.h"

Status pass_run(const Pass *pass, Executor *executor, Error *error);
