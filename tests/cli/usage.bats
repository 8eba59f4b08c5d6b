#!/usr/bin/env bats
# The command line, reports and the choice of device.
# shellcheck disable=SC2154
load common

@test "options stand anywhere, and -- ends them" {
    pamflip -tb in.pgm >expected
    gpuimg --threads=2 reflect in.pgm - -h | cmp - expected
    cp in.pgm ./-v
    gpuimg reflect -h -- -v then
    cmp ./then expected
    gpuimg mandel -v2 -i9 --size=8x8 | cmp - <(gpuimg mandel --view 2 --iter 9 --size 8x8)
}

@test "usage errors exit 2 and say what to do" {
    while IFS='|' read -r words cause; do
        read -ra arguments <<<"$words"
        refuses 2 "$cause" gpuimg "${arguments[@]}" </dev/null
    done <<'CASES'
|name an op
refelct -h|did you mean 'reflect'
reflect --top-botom|did you mean --top-bottom
sum -json|did you mean --json
reflect in.pgm|say which way
reflect -h a b c|--out-dir
reflect -h in.pgm out.xyz|out.xyz: cannot write.* pgm
reflect -h then|needs an op
reflect -h in.pgm then sum|paths go after
sum then reflect -h|must come last
reflect -h then mandel|must come first
mandel a.ppm b.ppm|one path
mandel --view 3|from 1 to 2
mandel --iter|needs a value
enlarge|N.NxM is missing
enlarge 0|from 1 up
enlarge -2|from 1 up
enlarge 1.5|whole number
init 99999999999999999999x1|WIDTHxHEIGHT
init 4x4 --value 256|--maxval
init 4x4 --color chartreux|rrggbb
init 4x4 --value 1 --color red|not both
init 4x4 --cpu --gpu|not both
init 4x4 --cpu=1|takes no value
init 4x4 --plain --format pam|no plain form
init 4x4 --json|for reports
flip in.pgm|reflect --top-bottom
negate in.pgm|'invert'
identify in.pgm|'info'
convert in.pgm -resize 50% out.png|the op 'resize'.*gpuimg magick
in.pgm -negate out.png|ops come before the files
resize 50% gray in.pgm out.png|put 'then' before it
invert also reflect -v in.pgm|end the one before it with --to
invert --to a.png also gray in.pgm|--to NAME of its own
invert --to a.png also|'also' needs an op
invert --to a.png --out-dir d in.pgm|only one of
invert --to {nmae}.png in.pgm|cannot fill in '.nmae.'
sum --to a.txt in.pgm|standard output
invert --in-place --format png in.pgm|keeps each file's format
invert --in-place --no-clobber in.pgm|forbids
resize 100 x 80 in.pgm a.png|third path, after 'x' and '80'
invert --page 3-1 in.pgm|A at most B
mandel --page 1|reads none
append --down --to {name}.png in.pgm|no one file
invert --progressive in.pgm a.png|png cannot use --progressive
CASES
    GPUIMG_DEVICE=tpu refuses 2 GPUIMG_DEVICE gpuimg init 4x4
}

@test "FORMAT:- is a standard stream" {
    gpuimg invert in.pgm png:- | gpuimg invert png:- PGM:- | cmp - in.pgm
    [[ $(gpuimg convert --to png:- in.pgm | gpuimg info) == *png && ! -e png:- ]]
}

@test "a collector that is given OUT says how to name its result" {
    refuses 1 'out.png: No such file.*append takes every path.*--to' gpuimg append --across in.pgm in.ppm out.png
    refuses 1 'gone.png: No such file or directory$' gpuimg append --across in.pgm gone.png --to out.png
    gpuimg invert in.ppm | gpuimg append --across in.ppm - | cmp - <(pamcat -lr in.ppm <(pnminvert in.ppm))
}

@test "what is valid but probably not meant gets a warning" {
    run --separate-stderr gpuimg invert in.pgm 100%done.png
    [[ $status == 0 && $stderr == *warning*--to* && -e 1000one.png ]]
    run --separate-stderr gpuimg invert in.pgm png:out
    [[ $status == 0 && $stderr == *warning*--format* && -e png:out ]]
    run --separate-stderr gpuimg sum --format json in.pgm
    [[ $status == 0 && $stderr == *warning*--json* && $output == "$(pamsumm -sum -brief in.pgm)" ]]
    run --separate-stderr gpuimg convert --compression jpeg --quality 50 in.pgm out.tif
    [[ $status == 0 && $stderr == *warning*--jpeg-quality* ]]
    gpuimg invert --to 100%done.png in.pgm
    cmp 100%done.png 1000one.png
    run --separate-stderr gpuimg reflect -h --cpu --method shared in.pgm out.pgm
    [[ $status == 0 && $stderr == *warning*--method*CPU* ]]
}

@test "a message shows what is odd in a name, and keeps its reason after a long one" {
    run gpuimg info $'a\tb.png '
    [[ $output == *"'a\tb.png '"*"No such file"* ]]
    run gpuimg info "$(printf 'folder/%.0s' {1..400})x.png"
    [[ $output == *"x.png: No such file"* ]]
}

@test "--max-pixels bounds inputs and results" {
    refuses 1 --max-pixels gpuimg sum --max-pixels 33126 in.pgm
    gpuimg sum --max-pixels 33127 in.pgm
    refuses 1 --max-pixels gpuimg enlarge 2000000000 in.pgm
    refuses 1 '1 GiB a row' gpuimg init 2000000000x1
}

@test "a terminal gets no binary image and is not waited on" {
    run script -qec 'gpuimg init 4x4' /dev/null </dev/null
    [[ $status == 2 && $output == *"binary image to a terminal"* ]]
    run script -qec 'gpuimg sum' /dev/null </dev/null
    [[ $status == 2 && $output == *"image from a terminal"* ]]
    run script -qec 'gpuimg init 4x4 --plain' /dev/null </dev/null
    [[ $status == 0 && $output == P2* ]]
}

@test "every op has help, and its examples run" {
    [[ $(gpuimg reflect --help | sed -n 1p) == *"-h swaps top and bottom, -v swaps left and right"* ]]
    [[ $(gpuimg --version) == "gpuimg "[0-9]* ]]
    mapfile -t ops < <(gpuimg --help ops | sed -n 's/^  \([a-z]*\).*/\1/p')
    ((${#ops[@]} >= 7 && $(gpuimg --help | wc -l) <= 40))
    [[ $(gpuimg --help options) == *--in-place* && $(gpuimg --help formats) == *--progressive* ]]
    for op in '' "${ops[@]}"; do
        gpuimg ${op:+"$op"} --help | grep '^  gpuimg ' >examples
        bash -eo pipefail examples >/dev/null
    done
}

@test "reports name their files, go on after a bad one, and write to none" {
    cp in.pgm copy.pgm
    total=$(pamsumm -sum -brief in.pgm)
    run --separate-stderr gpuimg sum in.pgm missing.pgm copy.pgm
    [[ $status == 1 && $output == "$total	in.pgm"$'\n'"$total	copy.pgm" && $stderr == *missing.pgm* ]]
    cmp in.pgm copy.pgm
    [[ $(cat in.pgm in.pgm | gpuimg sum | xargs) == "$total $total" ]]
}

@test "info gives the header's facts" {
    [[ $(pamdepth 1000 in.ppm | cat - in.pgm | gpuimg info) == $'211x157 RGB uint16 maxval 1000 ppm\n211x157 gray uint8 maxval 255 pgm' ]]
    cp in.pgm $'a"\\\n\xff\xc3\xa9'
    [[ $(gpuimg info --json a*) == '{"file":"a\"\\\u000a\udcff'$'\xc3\xa9''","page":0,"format":"pgm","width":211,"height":157,"channels":1,"type":"uint8","maxval":255}' ]]
}

@test "--time goes to standard error, part by part" {
    gpuimg reflect -h then enlarge 2 --time in.pgm 2>timing | cmp - <(pamflip -tb in.pgm | pamenlarge 2)
    [[ $(cut -d' ' -f1 timing | xargs) == "device phases start-up plan read upload reflect enlarge download write other total" ]]
}

@test "without a GPU, --gpu exits 3 and the default falls back" {
    unset GPUIMG_DEVICE
    export CUDA_VISIBLE_DEVICES=
    refuses 3 'no usable GPU: .' gpuimg reflect -h --gpu in.pgm out.pgm
    GPUIMG_DEVICE=gpu refuses 3 'no usable GPU' gpuimg sum in.pgm
    [[ ! -e out.pgm ]]
    GPUIMG_DEVICE=gpu gpuimg sum --cpu in.pgm
    gpuimg reflect -h in.pgm 2>messages | cmp - <(pamflip -tb in.pgm)
    [[ $(gpuimg devices) == cpu*threads*gpu*unusable:* ]]
    [[ $(gpuimg devices) != *"no NVIDIA driver"* || ! -s messages ]]
}

@test "the default is the GPU, with one warning where its driver is there but it is unusable" {
    unset GPUIMG_DEVICE
    "$BUILD/gpuimg-shim" sum --time in.pgm 2>&1 | grep '^device *host shim'
    CUDA_VISIBLE_DEVICES='' run --separate-stderr "$BUILD/gpuimg-shim" sum in.pgm in.ppm
    [[ $status == 0 && ${#stderr_lines[@]} == 1 && $stderr == *warning*CUDA_VISIBLE_DEVICES* ]]
}

@test "the default thread count follows the affinity" {
    first_core=$(taskset -cp $$ | sed 's/.*: \([0-9]*\).*/\1/')
    [[ $(taskset -c "$first_core" gpuimg devices) == "cpu    1 threads"* ]]
}

@test "the samples run" {
    "$SAMPLES/demo.sh" demo | grep "= $((1920 * 1440 * 128))$"
}
