// What the parts of the pretend card share.
#pragma once

#include <mutex>

#include "tests/shim/cuda_runtime.h"

// Guards all of the card's state. It is held while a kernel runs.
extern std::mutex card_lock;

// The number in an environment variable.
int64_t card_setting(const char *name, int64_t otherwise);

// Reports a misuse that a real card would forgive only by luck, and stops the program.
[[noreturn]] void card_misused(const char *how);

// The rest need card_lock to be held.

// Counts a launch towards SHIM_STICKY_AFTER, and returns the sticky error if there is one.
cudaError_t count_launch();

bool is_on_card(const void *place);
bool is_pinned(const void *place);

// The card's memory may be touched only while one of these lives. At other times a touch is a SIGSEGV.
struct CardAccess {
    CardAccess();
    ~CardAccess();
    CardAccess(const CardAccess &) = delete;
};

// Completes every stream's copies.
void finish_all_copies();
