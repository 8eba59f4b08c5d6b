#!/usr/bin/env bats
# Reading and writing P1 to P7.
load common

# reads_as EXPECTED FILE: from a path and from a pipe.
reads_as() {
    gpuimg convert "$2" | cmp - "$1"
    gpuimg convert < <(cat "$2") | cmp - "$1"
}

raster() {
    tail -c $((211 * 157)) in.pgm
}

@test "P1 to P7 read, and write byte for byte as libnetpbm does" {
    pamdepth 1 in.pgm | pgmtopbm -threshold >in.pbm
    pamdepth 4095 in.ppm >deep.ppm
    pamdepth 9 in.pgm >shallow.pgm
    for file in in.pbm in.pgm in.ppm deep.ppm shallow.pgm; do
        pamtopnm -plain $file >plain
        pamtopam <$file >image.pam
        reads_as $file $file
        reads_as $file plain
        reads_as $file image.pam
        gpuimg convert --plain $file | cmp - plain
        gpuimg convert --format PAM $file | cmp - image.pam
    done
    with_alpha in.pgm GRAYSCALE_ALPHA >alpha.pam
    reads_as alpha.pam alpha.pam
}

@test "the extension decides the kind, in any letter case, and --format overrides it" {
    gpuimg convert in.ppm OUT.PGM
    ppmtopgm in.ppm | cmp - OUT.PGM
    gpuimg convert in.pgm out.ppm
    ppmtoppm <in.pgm | cmp - out.ppm
    gpuimg convert in.pgm out.pbm
    pgmtopbm -threshold in.pgm | cmp - out.pbm
    gpuimg convert in.ppm --format pnm out.pgm
    cmp in.ppm out.pgm
    gpuimg convert in.ppm no-extension
    cmp in.ppm no-extension
}

@test "alpha is flattened on the background, as pamcomp does" {
    with_alpha in.ppm RGB_ALPHA >alpha.pam
    pamflip -lr in.pgm >mask.pgm
    gpuimg convert --format ppm alpha.pam | cmp - <(ppmmake rgb:ff/ff/ff 211 157 | pamcomp -linear -alpha mask.pgm in.ppm | pamtopnm)
    gpuimg convert --format ppm --background '#204060' alpha.pam |
        cmp - <(ppmmake rgb:20/40/60 211 157 | pamcomp -linear -alpha mask.pgm in.ppm | pamtopnm)
}

@test "any legal header layout reads" {
    for header in 'P5 211 157 255 ' 'P5#a\n#\n\n211#1 2\n\t157\n# 99\n255\n' 'P5\r211\r157\r255\r' 'P5\n211 157\n255#c\n'; do
        { printf '%b' "$header" && raster; } >file
        reads_as in.pgm file
    done
    { printf 'P5\n#%0100000d\n211 157\n255\n' 0 && raster; } >file
    reads_as in.pgm file
}

@test "a header that ends in CRLF or in a space and a newline does not shift the pixels" {
    for header in 'P5\r\n211 157\r\n255\r\n' 'P5 211 157 255\r\n' 'P5\n211 157\n255 \n'; do
        { printf '%b' "$header" && raster; } >file
        reads_as in.pgm file
    done
}

@test "a first pixel that looks like a line end is a pixel" {
    printf 'P5\n2 1\n255\n\nA' >expected
    printf 'P5 2 1 255\r\nA' >file
    reads_as expected file
}

@test "a raster whose start is uncertain or damaged is refused" {
    printf 'P5\r\n3 1\r\n255\r\nA\r\nB' >text-mode
    refuses 1 'text mode' gpuimg convert text-mode out.pgm
    printf 'P5 2 1 255\r\nA\n' >either
    refuses 1 'cannot tell' gpuimg convert either out.pgm
    printf 'P5\n2 1\n255\n\nA\0' >blank-line
    refuses 1 'cannot tell' gpuimg convert blank-line out.pgm
    printf 'P5\n2 1\n255\n# late\nAB' >late-comment
    refuses 1 'extra data' gpuimg convert late-comment out.pgm
    [[ ! -e out.pgm ]]
}

@test "padding after the raster is ignored" {
    { cat in.pgm && head -c 300 /dev/zero; } >padded
    reads_as in.pgm padded
    { cat in.pgm && echo && cat in.pgm && echo; } >two
    gpuimg convert two | cmp - <(cat in.pgm in.pgm)
}

@test "plain files read as editors and Windows save them" {
    pamtopnm -plain in.ppm >plain
    sed 's/$/\r/' plain >crlf
    printf '%s' "$(xargs <plain | xargs)" >no-final-newline
    { printf '\xef\xbb\xbf' && cat crlf; } >notepad
    { printf '\xff\xfe' && iconv -t UTF-16LE crlf; } >powershell
    { printf '\xfe\xff' && iconv -t UTF-16BE crlf; } >big-endian
    sed '5s/$/# a comment in the raster/' plain >commented
    for file in crlf no-final-newline notepad powershell big-endian commented; do reads_as in.ppm $file; done
}

@test "bad headers and samples are named" {
    while IFS='|' read -r contents cause; do
        printf '%b' "$contents" >bad
        refuses 1 "^gpuimg: bad: .*$cause" gpuimg convert bad out.pam
        refuses 1 "^gpuimg: standard input: .*$cause" gpuimg convert - out.pam < <(cat bad)
    done <<'CASES'
|empty
P5\n3 |truncated
P5\n0 3\n255\n|[Ww]idth
P5\n-3 3\n255\n|header
P5\n1 1\n0\nA|maxval
P5\n1 1\n70000\nAA|maxval
P5\n2 2\n255\nABC|truncated
P5\n2 1\n64\n A|exceeds the maxval
P5\n1 1\n1023\n\xff\x03|little-endian
P4\n9 2\nABC|truncated
P2\n2 1\n255\n0.25 0.5\n|whole numbers
P2\n2 1\n255\n1 256\n|exceeds the maxval, 255 \(at pixel 1,0\)
P2\n2 2\n255\n1 2 3\n|truncated
P2\n2 1\n255\n1 2 3\n|extra data
P1\n2 1\n0 2\n|0 and 1
P7\nWIDTH 1\nHEIGHT 1\nDEPTH 5\nMAXVAL 255\nENDHDR\nABCDE|5 channels
P7\nWIDTH 1\nHEIGHT 1\nDEPTH 4\nMAXVAL 255\nTUPLTYPE CMYK\nENDHDR\nABCD|CMYK
\xff\xfeP\x005\x00\n\x00|UTF-16
P6\n100000 100000\n255\nABC|truncated
P6\n200000 200000\n255\nABC|--max-pixels
CASES
    [[ ! -e out.pam ]]
}

@test "a frame comes out before the next one goes in" {
    mkfifo frames results
    gpuimg reflect -v <frames >results &
    exec {send}>frames {receive}<results
    for _ in 1 2; do
        printf 'P5\n2 1\n255\nAB' >&"$send"
        read -r -t 20 -N 13 -u "$receive" frame
        [[ $frame == $'P5\n2 1\n255\nBA' ]]
    done
    exec {send}>&-
    wait $!
}
