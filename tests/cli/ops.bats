#!/usr/bin/env bats
# The ops against Netpbm's own programs, on each device.
load common

@test "mandel draws the two views to the bit" {
    [[ $(gpuimg mandel | git hash-object --stdin) == be53fb991e70c02c358dc1db26d5dff5aa7dc4cf ]]
    [[ $(gpuimg mandel --view 2 | git hash-object --stdin) == 59c6cae1ad8788ae67acb45b18c98c4aeb5a4e03 ]]
}

@test "reflect equals pamflip" {
    pamdepth 1000 in.ppm >deep.ppm
    with_alpha in.ppm RGB_ALPHA >alpha.pam
    gpuimg reflect -h in.pgm out.pgm
    pamflip -tb in.pgm | cmp - out.pgm
    gpuimg reflect --left-right in.ppm | cmp - <(pamflip -lr in.ppm)
    gpuimg reflect -hv deep.ppm | cmp - <(pamflip -r180 deep.ppm)
    gpuimg reflect -v alpha.pam | cmp - <(pamflip -lr alpha.pam)
}

@test "reflect -h turns over a piped image of many bands" {
    pamenlarge 9 in.ppm | gpuimg reflect --top-bottom | cmp - <(pamenlarge 9 in.ppm | pamflip -tb)
}

@test "rotate and transpose equal pamflip" {
    gpuimg rotate 90 in.ppm | cmp - <(pamflip -cw in.ppm)
    gpuimg rotate 180 in.ppm | cmp - <(pamflip -r180 in.ppm)
    pamdepth 999 in.ppm | gpuimg rotate 270 | cmp - <(pamdepth 999 in.ppm | pamflip -ccw)
    gpuimg transpose in.pgm | cmp - <(pamflip -xy in.pgm)
    gpuimg rotate 90 then rotate 90 then rotate 90 then rotate 90 in.ppm | cmp - in.ppm
}

@test "enlarge equals pamenlarge" {
    gpuimg enlarge 2 in.ppm | cmp - <(pamenlarge 2 in.ppm)
    gpuimg enlarge 5x3 in.pgm | cmp - <(pamenlarge -xscale 5 -yscale 3 in.pgm)
    pamdepth 65535 in.ppm | gpuimg enlarge 3 | cmp - <(pamdepth 65535 in.ppm | pamenlarge 3)
}

@test "init equals pgmmake and ppmmake" {
    gpuimg init 33x7 | cmp - <(pgmmake 0 33 7)
    gpuimg init 33x7 --value 250 --maxval 1000 | cmp - <(pgmmake -maxval 1000 0.25 33 7)
    gpuimg init 33x7 --color '#10a0F3' --maxval 1000 | cmp - <(ppmmake -maxval 1000 rgb:10/a0/f3 33 7)
    gpuimg init 33x7 --color Orange | cmp - <(ppmmake rgb:ff/a5/00 33 7)
}

@test "sum equals pamsumm, and passes 2^32" {
    [[ $(gpuimg sum in.ppm) == "$(pamsumm -sum -brief in.ppm)" ]]
    [[ $(gpuimg init 300x300 --value 65535 --maxval 65535 then sum) == 5898150000 ]]
    [[ $(gpuimg init 640x480 --value 128 | gpuimg enlarge 3 | gpuimg sum) == $((1920 * 1440 * 128)) ]]
    [[ $(gpuimg init 7x11 --color '#010203' then sum --channels) == "77 154 231" ]]
}

@test "gray equals ppmtopgm, and depth pamdepth" {
    gpuimg gray in.ppm | cmp - <(ppmtopgm in.ppm)
    pamdepth 65535 in.ppm | gpuimg gray | cmp - <(pamdepth 65535 in.ppm | ppmtopgm)
    gpuimg depth 1000 then depth 77 in.ppm | cmp - <(pamdepth 1000 in.ppm | pamdepth 77)
}

@test "a chain equals the pipeline, at any band size and thread count" {
    pamflip -tb in.ppm | pamenlarge 3 | pamflip -lr >expected.ppm
    GPUIMG_BAND_ROWS=1 gpuimg reflect -h then enlarge 3 then reflect -v --threads 5 in.ppm | cmp - expected.ppm
    GPUIMG_BAND_ROWS=100 gpuimg reflect -h then enlarge 3 then reflect -v --threads 1 in.ppm out.ppm
    cmp out.ppm expected.ppm
}

@test "each image of a stream is processed, in order" {
    cat in.pgm in.ppm in.pgm | gpuimg reflect -v | cmp - <(for f in in.pgm in.ppm in.pgm; do pamflip -lr $f; done)
}
