#!/usr/bin/env bash
# A 12-bit frame, denoised, thresholded and measured: measure-frame.sh FOLDER [FRAME]
set -euo pipefail
out=${1:?usage: measure-frame.sh FOLDER [FRAME]}
frame=${2:-$(dirname "$0")/frame.pgm}
mkdir -p "$out"

# The median removes hot pixels; erode and dilate remove what is too small to be an object.
gpuimg median 1 then blur 1 "$frame" "$out/denoised.pgm"
gpuimg threshold otsu then erode 1 then dilate 1 then depth 1 "$out/denoised.pgm" "$out/mask.pbm"

gpuimg stats "$out/denoised.pgm"
echo "area $(gpuimg sum "$out/mask.pbm")"
gpuimg compact --coords "$out/mask.pbm" "$out/points.csv"
