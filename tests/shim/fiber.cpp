#include "tests/shim/fiber.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <ucontext.h>

constexpr size_t STACK_BYTES = 256 << 10;

static char *new_stack() {
    void *stack = mmap(nullptr, STACK_BYTES, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (stack == MAP_FAILED) abort();
    return static_cast<char *>(stack);
}

#ifdef __x86_64__
// swapcontext() makes a system call each time, which would take most of a test run.
struct Fiber {
    void *stack_pointer;
};

asm(R"(
    .pushsection .text
    .globl _Z12fiber_switchP5FiberS0_
_Z12fiber_switchP5FiberS0_:
    push %rbp; push %rbx; push %r12; push %r13; push %r14; push %r15
    mov %rsp, (%rdi)
    mov (%rsi), %rsp
    pop %r15; pop %r14; pop %r13; pop %r12; pop %rbx; pop %rbp
    ret
    .popsection
)");

Fiber *fiber_create(void (*entry)()) {
    if (!entry) return new Fiber();
    constexpr int SAVED_REGISTERS = 6;
    // Stacks that all ended at a page boundary would fight over the same cache sets.
    static size_t stagger;
    stagger = (stagger + 320) % 32768;
    auto *return_address = reinterpret_cast<void (**)()>(new_stack() + STACK_BYTES - stagger) - 2;
    *return_address = entry;
    return new Fiber{return_address - SAVED_REGISTERS};
}
#else
struct Fiber {
    ucontext_t context;
};

Fiber *fiber_create(void (*entry)()) {
    auto *fiber = new Fiber();
    if (!entry) return fiber;
    getcontext(&fiber->context);
    fiber->context.uc_stack.ss_sp = new_stack();
    fiber->context.uc_stack.ss_size = STACK_BYTES;
    makecontext(&fiber->context, entry, 0);
    return fiber;
}

void fiber_switch(Fiber *from, Fiber *to) {
    swapcontext(&from->context, &to->context);
}
#endif
