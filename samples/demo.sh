#!/usr/bin/env bash
# A tour of gpuimg, on the GPU if there is one: demo.sh FOLDER
set -euo pipefail
samples=$(dirname "$0")
out=${1:?usage: demo.sh FOLDER}
mkdir -p "$out"

if [[ ${GPUIMG_DEVICE:-} == cpu ]]; then
    device="the CPU"
elif why_not=$(gpuimg init 1x1 --gpu 2>&1 >/dev/null); then
    export GPUIMG_DEVICE=gpu
    device="the GPU ($(gpuimg devices | sed -n 's/^gpu 0 *\([^,]*\).*/\1/p'))"
else
    export GPUIMG_DEVICE=cpu
    device="the CPU (${why_not#gpuimg: })"
fi

show() {
    echo "\$ $*"
    "$@"
}

show gpuimg mandel "$out/mandel.png"
show gpuimg mandel --view 2 "$out/mandel-detail.png"
show gpuimg reflect -h "$samples/camera.pgm" "$out/upside-down.png"

# In a chain the pixels stay on the device. A pipe, half of it on the CPU, gives the same bytes.
show gpuimg reflect -v then enlarge 2 --time "$samples/astronaut.ppm" "$out/mirrored.png"
gpuimg reflect -v "$samples/astronaut.ppm" | gpuimg enlarge 2 --cpu | cmp - <(gpuimg convert --format ppm "$out/mirrored.png")

echo "1920 x 1440 x 128 = $(gpuimg init 640x480 --value 128 | gpuimg enlarge 3 | gpuimg sum)"

show "$samples/thumbnails.sh" "$out"
show "$samples/clean-page.sh" "$out"
show "$samples/measure-frame.sh" "$out/frame"
# The frame has 12 bits and its mask one, in formats that few viewers open.
gpuimg convert "$out/frame/denoised.pgm" "$out/frame-denoised.png"
gpuimg convert "$out/frame/mask.pbm" "$out/frame-mask.png"

cat <<END

That ran on $device.
Open the pictures in $out:
  mandel.png, mandel-detail.png       the Mandelbrot set, whole and close up
  upside-down.png, mirrored.png       a reflection, and one that was enlarged too
  astronaut.jpg, camera.jpg           thumbnails with a watermark
  page.png                            a scanned page, cleaned for OCR
  frame-denoised.png, frame-mask.png  a 12-bit frame, and the objects found in it
END
