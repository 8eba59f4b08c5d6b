#!/usr/bin/env bash
# A scanned page, cleaned for OCR: clean-page.sh FOLDER [SCAN]
set -euo pipefail
out=${1:?usage: clean-page.sh FOLDER [SCAN]}
scan=${2:-$(dirname "$0")/page.jpg}
mkdir -p "$out"

# Sauvola follows the uneven light, which defeats any one threshold. The median removes the specks that remain.
gpuimg gray then resize 200% then threshold sauvola --window 51 then median 1 then depth 1 "$scan" "$out/page.png"
