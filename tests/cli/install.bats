#!/usr/bin/env bats
load common

# Uses the program as it was built, whatever the flags were.
make_only() {
    MAKEFLAGS='' make -s -C "$BATS_TEST_DIRNAME/../.." BUILD="$BUILD" -o "$BUILD/gpuimg" "$@"
}

@test "install gives a working program, and uninstall leaves no file" {
    make_only install DESTDIR="$PWD/a root" PREFIX=/opt/g
    "a root/opt/g/bin/gpuimg" reflect -h in.pgm | cmp - <(pamflip -tb in.pgm)
    [[ -s "a root/opt/g/share/man/man1/gpuimg.1" && -s "a root/opt/g/share/zsh/site-functions/_gpuimg" ]]
    make_only uninstall DESTDIR="$PWD/a root" PREFIX=/opt/g
    [[ -z $(find "a root" -type f) ]]
}

@test "install-magick keeps its links in a folder of their own, and uninstall removes them" {
    make_only install-magick DESTDIR="$PWD/a root" PREFIX=/opt/g
    [[ $("a root/opt/g/lib/gpuimg/magick/identify" -format %m in.pgm) == PGM && $(ls "a root/opt/g/bin") == gpuimg ]]
    make_only uninstall DESTDIR="$PWD/a root" PREFIX=/opt/g
    [[ -z $(find "a root" ! -type d) ]]
}

@test "the package depends on the libraries that the program uses" {
    dpkg -s dpkg-dev libnetpbm-dev &>/dev/null || skip "the libraries are not Debian's packages"
    make_only deb DEB_FOLDER="$PWD"
    depends=$(dpkg-deb --field gpuimg_*.deb Depends)
    [[ $depends == *libnetpbm*libpng* && $depends == *libmpfr* && $depends != *cuda* ]]
    [[ $(gpuimg --version) != *tiff* || $depends == *libtiff* ]]
    # Every library that the sources load by a plain name, as the system's own records have it.
    mapfile -t sonames < <(grep -rhoP --include='*.c' '\.soname = "\K[^"]+(?="[,}])' "$BATS_TEST_DIRNAME"/../../{cli,formats,ops})
    for soname in "${sonames[@]}"; do
        package=$(dpkg --search "*/$soname" | sed -n '1s/:.*//p')
        [[ " $depends," == *" $package"[\ ,]* ]]
    done
    dpkg-deb --extract gpuimg_*.deb unpacked
    [[ $(unpacked/usr/bin/gpuimg sum in.pgm) == $(pamsumm -sum -brief in.pgm) ]]
}

# listed PREFIX: the ops in the help whose names begin so.
listed() {
    gpuimg --help ops | sed -n "s/^  \($1[a-z]*\) .*/\1/p" | xargs
}

@test "the man page has every op and option, and no mistake" {
    command -v groff || skip "groff is not installed"
    gpuimg generate man | groff -man -Tascii -P-cbou -ww -rLL=200n >page 2>warnings
    [[ ! -s warnings ]]
    for op in $(listed '') $(gpuimg --help | sed -n '/^Other/,/^$/s/^  \([a-z]*\).*/\1/p'); do
        grep -qx " *$op" page
        gpuimg "$op" --help | sed -n 's/^  \(-., \)\?\(--[a-z-]*\).*/\2/p' | xargs -I{} grep -qF -- {} page
    done
}

offers() {
    local shell=$1
    shift
    gpuimg generate "$shell" >completion
    # shellcheck disable=SC2016
    if [[ $shell == bash ]]; then
        bash -c '. ./completion; COMP_WORDS=(gpuimg "$@") COMP_CWORD=$#; _gpuimg; echo "${COMPREPLY[*]}"' - "$@"
    else
        zsh -c 'compadd() { shift; print -r -- ${(M)@:#$words[-1]*}; }; words=(gpuimg "$@") CURRENT=$#words; . ./completion' - "$@"
    fi
}

completes() {
    [[ $(offers "$1" re) == "$(listed re)" && $(offers "$1" re) == *resize*reflect* ]]
    [[ $(offers "$1" ser) == serve ]]
    [[ $(offers "$1" gray then s) == "$(listed s)" && $(offers "$1" gray then s) == *sum*sort* ]]
    [[ $(offers "$1" gray then resize 50% --fil) == "--files-from --filter" ]]
    [[ $(offers "$1" resize 50% --filter bi) == "bilinear bicubic" ]]
    [[ $(offers "$1" blur 2 --format jp) == jpeg && $(offers "$1" bench so) == sort ]]
    [[ -z $(offers "$1" blur 2 '') ]]
}

@test "bash completes ops, options and their values" {
    completes bash
}

@test "zsh completes ops, options and their values" {
    command -v zsh || skip "zsh is not installed"
    completes zsh
}
