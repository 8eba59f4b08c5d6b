# TEST_DEVICE is cpu (default), shim or gpu. BUILD is the build folder.
bats_require_minimum_version 1.5.0

SAMPLES=$BATS_TEST_DIRNAME/../../samples
BUILD=${BUILD:-$BATS_TEST_DIRNAME/../../build}

setup_file() {
    if [[ ${TEST_DEVICE:-} == gpu ]] && ! "$BUILD/gpuimg" init 1x1 --gpu &>/dev/null; then export NO_GPU=1; fi
}

setup() {
    [[ -z ${NO_GPU:-} ]] || skip "no usable GPU"
    set -o pipefail
    export XDG_RUNTIME_DIR=$BATS_TEST_TMPDIR GPUIMG_KEEP_WARM=0 # no server is found, and none is started
    local program=gpuimg
    [[ ${TEST_DEVICE:-} != shim ]] || program=gpuimg-shim
    mkdir "$BATS_TEST_TMPDIR"/{bin,work}
    ln -s "$BUILD/$program" "$BATS_TEST_TMPDIR/bin/gpuimg"
    PATH=$BATS_TEST_TMPDIR/bin:$PATH
    export GPUIMG_DEVICE=gpu
    [[ ${TEST_DEVICE:-cpu} != cpu ]] || GPUIMG_DEVICE=cpu
    cd "$BATS_TEST_TMPDIR/work" || return
    pamcut 150 60 211 157 "$SAMPLES/astronaut.ppm" >in.ppm
    pamcut 150 60 211 157 "$SAMPLES/camera.pgm" >in.pgm
}

# refuses STATUS PATTERN COMMAND...: that exit status, that message, and nothing on standard output.
# shellcheck disable=SC2154
refuses() {
    run --separate-stderr "${@:3}"
    echo "status $status, output '${output:0:80}', message: $stderr"
    [[ $status == "$1" && -z $output && $stderr == gpuimg:* && $stderr =~ $2 ]]
}

files_here() {
    find . -mindepth 1 -printf '%P\n' | LC_ALL=C sort | xargs
}

with_alpha() {
    pamstack -quiet -tupletype "$2" "$1" <(pamflip -lr in.pgm)
}
