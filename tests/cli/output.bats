#!/usr/bin/env bats
# Nothing is lost, and nothing is left behind.
load common

@test "IN may equal OUT" {
    pamenlarge 9 in.ppm >big.ppm
    GPUIMG_BAND_ROWS=8 gpuimg reflect -h big.ppm big.ppm
    pamenlarge 9 in.ppm | pamflip -tb | cmp - big.ppm
}

@test "truncated input leaves the old file whole" {
    cp in.pgm old.pgm
    refuses 1 truncated gpuimg reflect -v - old.pgm < <(cat in.pgm && head -c 5000 in.pgm)
    cmp in.pgm old.pgm
    [[ $(files_here) == "in.pgm in.ppm old.pgm" ]]
}

@test "a failed write leaves the old file whole" {
    cp in.pgm old.pgm
    refuses 1 'old.pgm: File too large' bash -c 'ulimit -f 64 && gpuimg enlarge 4 in.pgm old.pgm'
    cmp in.pgm old.pgm
    [[ $(files_here) == "in.pgm in.ppm old.pgm" ]]
}

@test "a full disk is an error for images, reports and help" {
    refuses 1 'No space left' gpuimg convert in.pgm /dev/full
    for command in 'convert in.pgm' 'sum in.pgm' --help; do
        refuses 1 'standard output: No space left' bash -c "gpuimg $command >/dev/full"
    done
}

@test "Ctrl-C or a kill leaves the old file whole" {
    cp in.pgm old.pgm
    pamenlarge 9 in.pgm >big.pgm
    mkfifo input
    for signal in INT TERM KILL; do
        env --default-signal gpuimg reflect -v input old.pgm &
        exec {send}>input
        # More than a pipe holds, so this returns only once the output is under way.
        head -c 2000000 big.pgm >&"$send"
        kill -$signal $!
        wait $! && false
        exec {send}>&-
        cmp in.pgm old.pgm
        [[ $(files_here) == "big.pgm in.pgm in.ppm input old.pgm" ]]
    done
}

@test "permissions survive, and a new file follows the umask" {
    install -m 640 in.pgm old.pgm
    umask 072
    gpuimg reflect -h in.pgm old.pgm
    gpuimg reflect -h in.pgm new.pgm
    [[ $(stat -c %a old.pgm new.pgm | xargs) == "640 604" ]]
}

@test "symbolic links survive, dangling ones too" {
    mkdir folder
    cp in.pgm folder/old.pgm
    ln -s old.pgm folder/hop.pgm
    ln -s folder/hop.pgm link.pgm
    ln -s folder/new.pgm dangling.pgm
    gpuimg reflect -h in.pgm link.pgm
    gpuimg reflect -h in.pgm dangling.pgm
    [[ -L link.pgm && -L folder/hop.pgm && -L dangling.pgm ]]
    pamflip -tb in.pgm | cmp - folder/old.pgm
    cmp folder/old.pgm folder/new.pgm
}

@test "FIFOs and descriptors are written directly" {
    mkfifo fifo
    gpuimg convert in.pgm fifo &
    cmp fifo in.pgm
    wait $!
    [[ -p fifo ]]
    cp in.pgm both
    gpuimg convert in.ppm /dev/stdout >>both
    cat in.pgm in.ppm | cmp - both
}

@test "a closed pipe ends the run quietly" {
    run bash -c 'trap "" PIPE; gpuimg init 9000x9000 | head -c 2'
    [[ $output == P5 ]]
}

@test "a closed standard descriptor spoils no result" {
    gpuimg convert --format tiff in.pgm expected.tif
    bash -c 'gpuimg convert --format tiff in.pgm <&-' | cmp - expected.tif
    # The shim warns that its card is hidden.
    CUDA_VISIBLE_DEVICES='' GPUIMG_DEVICE='' "$BUILD/gpuimg-shim" init 2x2 out.pgm 2>&-
    pgmmake 0 2 2 | cmp - out.pgm
    refuses 1 'standard output: Bad file' bash -c 'gpuimg convert in.pgm >&-'
    refuses 1 '/dev/stdout: ' bash -c 'gpuimg init 2x2 /dev/stdout >&-'
    refuses 1 'standard input: Bad file' bash -c 'gpuimg convert - out.pgm <&-'
}

@test "a format for pictures says how to make one of measurements" {
    refuses 1 "cannot hold an array of float32.*cast uint8" gpuimg cast float32 in.pgm out.png
}

@test "paths that cannot be used are named" {
    refuses 1 'missing.pgm: No such file' gpuimg convert missing.pgm out.pgm
    refuses 1 'no/out.pgm: .*No such file' gpuimg convert in.pgm no/out.pgm
    mkdir folder
    refuses 1 'folder: Is a directory.*--recursive' gpuimg convert folder out.pgm
    refuses 1 'folder: Is a directory.*--recursive' gpuimg info folder
    refuses 1 'folder: Is a directory.*--out-dir' gpuimg convert in.pgm folder
    refuses 1 "input's name is empty" gpuimg convert '' out.pgm
    refuses 1 "output's name is empty" gpuimg convert in.pgm ''
    ln -s loop loop
    refuses 1 'loop: Too many levels' gpuimg convert in.pgm loop
}

@test "a large file in memory, which many threads write at once, is whole or refused" {
    mkdir ram
    unshare -rm true || skip "cannot mount a tmpfs here"
    pamenlarge 15 in.ppm >expected
    unshare -rm bash -ec 'mount -t tmpfs -o size=30m none ram
        gpuimg enlarge 15 --threads 8 in.ppm ram/out.ppm
        gpuimg enlarge 16 --threads 8 in.ppm ram/out.ppm 2>message || echo $? >status
        cmp ram/out.ppm expected
        ls -A ram >left'
    [[ $(<status) == 1 && $(<message) == *"No space left"* && $(<left) == out.ppm ]]
}

@test "an ACL survives, and the folder's default one is not taken on" {
    cp in.pgm shared.pgm
    chmod 600 shared.pgm
    setfacl -m user:12345:rw shared.pgm || skip "no ACLs here"
    install -m 660 in.pgm private.pgm
    setfacl -d -m user:23456:rw .
    before=$(getfacl -n shared.pgm private.pgm)
    gpuimg invert in.pgm shared.pgm
    gpuimg invert in.pgm private.pgm
    [[ $(getfacl -n shared.pgm private.pgm) == "$before" && $before == *user:12345:rw-* ]]
}

@test "a file that is a mount point is overwritten, unless its disk is full" {
    unshare -rm true || skip "cannot mount here"
    mkdir small
    touch out.pnm
    unshare -rm bash -ec 'mount -t tmpfs -o size=256k none small
        cp in.ppm small/file
        mount --bind small/file out.pnm
        gpuimg invert in.pgm out.pnm
        gpuimg enlarge 4 in.ppm out.pnm 2>message || true
        cp small/file result'
    pnminvert in.pgm | cmp - result
    [[ $(<message) == *"No space left"* && $(files_here) == "in.pgm in.ppm message out.pnm result small" ]]
}
