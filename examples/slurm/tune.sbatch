#!/bin/bash
#SBATCH --job-name=nnctl-tune
#SBATCH --cpus-per-task=1
#SBATCH --time=04:00:00
#
# Runs `nnctl tune` with this script's arguments. As a task of a job array it runs one shard of the
# trials. As a plain job it runs what the shards left undone, ranks, and saves the winner:
#
#   study=(--spec net.json --data data.csv --grid layers.0.units=2..64 --repeats 20 --dir study --out best.safetensors)
#   array=$(sbatch --parsable --array=1-16 tune.sbatch "${study[@]}")
#   sbatch --dependency="afterany:${array%;*}" tune.sbatch "${study[@]}"
#
# All nodes must see the files and --dir. NNCTL names the program, if it is not on the PATH.
set -euo pipefail

shard=()
if [[ -n ${SLURM_ARRAY_TASK_ID:-} ]]; then
  shard=(--shard "$((SLURM_ARRAY_TASK_ID - SLURM_ARRAY_TASK_MIN + 1))/$SLURM_ARRAY_TASK_COUNT")
fi
exec "${NNCTL:-nnctl}" tune --threads "${SLURM_CPUS_PER_TASK:-1}" "$@" ${shard[@]+"${shard[@]}"}
