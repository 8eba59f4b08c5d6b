// A stack of its own for each CUDA thread.
#pragma once

#include <stddef.h>

struct Fiber;

// `entry` must never return. A null entry makes a handle for the calling stack.
Fiber *fiber_create(void (*entry)());
void fiber_switch(Fiber *from, Fiber *to);
