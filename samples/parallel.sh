#!/usr/bin/env bash
# One batch, shared out by GNU parallel: parallel.sh FOLDER PHOTOS [SHARDS]
#
# For a card each, add CUDA_VISIBLE_DEVICES='{=$_=slot()-1=}' before gpuimg; for several machines that share
# the folders, add --sshlogin HOST,HOST --workdir . to parallel. Running it again does only what is missing.
set -euo pipefail
out=${1:?usage: parallel.sh FOLDER PHOTOS [SHARDS]}
photos=${2:?usage: parallel.sh FOLDER PHOTOS [SHARDS]}
shards=${3:-2}

seq "$shards" | parallel --quote --jobs "$shards" \
    gpuimg thumbnail 512x512 --shard "{}/$shards" --skip-existing --recursive --out-dir "$out" "$photos"
