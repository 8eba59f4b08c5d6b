#!/usr/bin/env bash
# One batch as a Slurm array: sbatch slurm-array.sh FOLDER PHOTOS
# Add --gpus=1 to sbatch on a cluster with cards. A task that is requeued does only what is missing.
#SBATCH --job-name=gpuimg
#SBATCH --array=1-4
set -euo pipefail
out=${1:?usage: sbatch slurm-array.sh FOLDER PHOTOS}
photos=${2:?usage: sbatch slurm-array.sh FOLDER PHOTOS}

shard=$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT
gpuimg thumbnail 512x512 --auto --shard "$shard" --skip-existing --recursive --out-dir "$out" "$photos"
