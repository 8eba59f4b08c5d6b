#pragma once

#include "cuda/core/launch.cuh"

constexpr int MAX_TILE_RADIUS = 3;

Status launch_morphology_tile(const Band *band, Error *error);
