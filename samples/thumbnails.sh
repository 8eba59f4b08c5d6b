#!/usr/bin/env bash
# Web thumbnails with a watermark: thumbnails.sh FOLDER [PHOTO...]
set -euo pipefail
samples=$(dirname "$0")
out=${1:?usage: thumbnails.sh FOLDER [PHOTO...]}
shift
(($#)) || set -- "$samples/astronaut.ppm" "$samples/camera.pgm"

gpuimg thumbnail 256x256 then sharpen 0.6 --amount 0.5 \
    then composite "$samples/watermark.png" --gravity southeast --at +8+8 \
    --format jpg --quality 85 --out-dir "$out" "$@"
