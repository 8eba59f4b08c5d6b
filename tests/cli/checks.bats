#!/usr/bin/env bats
# The project's checks can fail: each test plants a fault, and expects it to be found.
load common

# notices FAULT PATTERN
notices() {
    ulimit -c 0
    run ! "$BUILD/faults-shim" "$1"
    [[ "status $status: $output" =~ $2 ]]
}

@test "a sound round trip to the shim's card passes" {
    "$BUILD/faults-shim"
}

@test "the shim notices a missing wait" {
    notices no-wait "wrong bytes"
    notices other-stream "wrong bytes"
    notices source-reused "source of an upload changed"
}

@test "the shim notices the host reading the card's memory, and a leak of it" {
    notices host-reads-card "status 139|SEGV"
    notices leak "leaks"
}

@test "AddressSanitizer notices an over-read in a buffer that was once larger" {
    [[ ${SANITIZE:-} == *address* ]] || skip "AddressSanitizer is not built in"
    notices card-over-read "use-after-poison"
    notices host-over-read "use-after-poison"
}

@test "UndefinedBehaviorSanitizer notices an overflow" {
    [[ ${SANITIZE:-} == *undefined* ]] || skip "UndefinedBehaviorSanitizer is not built in"
    notices overflow "signed integer overflow|ILL.*faults.cu"
}

@test "the shim can plant a sticky error and refuse to pin" {
    SHIM_STICKY_AFTER=1 "$BUILD/faults-shim"
    SHIM_STICKY_AFTER=0 notices none "illegal memory access"
    SHIM_NO_PINNING=1 notices none "memory"
}

@test "parity of the kernels fails without a GPU" {
    CUDA_VISIBLE_DEVICES='' run -1 "$BUILD/parity-shim" --cuda-only
    [[ $output == "not ok"*"needs a GPU"* ]]
}

lint_structure() {
    "$BATS_TEST_DIRNAME/../lint-structure"
}

sound_tree() {
    mkdir -p cli/run cuda formats ops
    echo '#include "ops/a.h"' | tee cli/run/job.c ops/a.c >ops/b.h
    lint_structure
}

@test "lint finds each breach of the structure" {
    sound_tree
    while IFS='|' read -r file line message; do
        echo "$line" >"$file"
        run -1 lint_structure
        [[ $output == *"$message"* ]]
        rm "$file"
    done <<'END'
ops/c.c|#include "formats/table.h"|one way
ops/a.cu|#include "ops/b.h"|circle
formats/c.h|#if __has_include(<tiffio.h>)|required
formats/c.c|fputs("hello", stderr);|print or exit
END
}

@test "lint does not take an error from grep for a pass" {
    sound_tree
    rm -r formats
    run ! lint_structure
    [[ $output == *unchecked* ]]
}
