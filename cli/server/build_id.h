/* The linker's hash of this program, by which a command and a server know that they are the same. */
#pragma once

#include "cli/server/protocol.h"

void own_build_id(uint8_t id[BUILD_ID_BYTES]);
bool is_own_build(const uint8_t id[BUILD_ID_BYTES]);
