#!/usr/bin/env bats
# What make decides from the nvcc and the cards that it finds. Both are stand-ins, and nothing is compiled.
load common

program() {
    printf '#!/bin/sh\n%s\n' "$2" >"$BATS_TEST_TMPDIR/bin/$1"
    chmod +x "$BATS_TEST_TMPDIR/bin/$1"
}

# toolkit RELEASE [WHAT A COMPILATION DOES]
toolkit() {
    program nvcc "case \$1 in
        --version) echo 'Cuda compilation tools, release $1, V$1.1' ;;
        --list-gpu-code) printf 'sm_%s\n' 50 61 70 75 80 86 87 89 90 ;;
        *) ${2:-} ;;
    esac"
    program nvidia-smi 'exit 9'
}

plan() {
    env -i PATH="$PATH" make -n -C "$BATS_TEST_DIRNAME/../.." BUILD="$PWD/build" "$@"
}

targets() {
    plan "$@" | grep -o 'code=[a-z_0-9]*' | cut -d= -f2 | sort -u | xargs
}

@test "the build is for the cards that are present, else for one with PTX" {
    toolkit 12.0
    [[ $(targets) == "compute_75 sm_75" ]]
    program nvidia-smi "printf '%s\n' 8.9 8.6 8.6"
    [[ $(targets) == "compute_89 sm_86 sm_89" ]]
    program nvidia-smi "echo 12.0" # newer than the toolkit
    [[ $(targets) == "compute_75 sm_75" ]]
}

@test "the package is for all cards" {
    toolkit 12.0
    # A dry run would still start the make that installs.
    [[ $(targets deb MAKE=true) == "compute_90 sm_75 sm_80 sm_86 sm_89 sm_90" ]]
}

@test "an old nvcc gives a build for the CPU, unless CUDA=1" {
    toolkit 11.8
    run -0 plan
    [[ $output == *"CPU-only, because nvcc is from CUDA 11.8"* && $output != *.cu.o* ]]
    run -2 plan CUDA=1
    [[ $output == *"CUDA=1, but nvcc is from CUDA 11.8"* ]]
}

@test "a host compiler that nvcc refuses gives a build for the CPU, unless CUDA=1" {
    toolkit 12.0 "echo 'host_config.h:132:2: error: #error -- unsupported GNU version!' >&2; exit 1"
    run -0 plan
    [[ $output == *"CPU-only, because CUDA 12.0 cannot use the host compiler (unsupported GNU version!)"* ]]
    run -2 plan CUDA=1
}
