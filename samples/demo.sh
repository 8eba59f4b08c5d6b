#!/usr/bin/env bash
# A tour of gpuimg: demo.sh FOLDER
set -euo pipefail
samples=$(dirname "$0")
out=${1:?usage: demo.sh FOLDER}
mkdir -p "$out"

gpuimg devices
gpuimg mandel "$out/mandel.ppm"
gpuimg mandel --view 2 >"$out/mandel-detail.ppm"
gpuimg reflect -h "$samples/camera.pgm" "$out/upside-down.pgm"

# In a chain the pixels stay on the device; a pipe gives the same bytes.
gpuimg reflect -v then enlarge 2 --time "$samples/astronaut.ppm" "$out/mirrored.ppm"
gpuimg reflect -v "$samples/astronaut.ppm" | gpuimg enlarge 2 --cpu | cmp - "$out/mirrored.ppm"

echo "1920 x 1440 x 128 = $(gpuimg init 640x480 --value 128 | gpuimg enlarge 3 | gpuimg sum)"
for recipe in thumbnails clean-page measure-frame; do
    "$samples/$recipe.sh" "$out"
done
echo "The pictures are in $out"
