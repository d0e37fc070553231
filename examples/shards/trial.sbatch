#!/bin/sh
# One shard of a trial for each task of the array. Its arguments are those of `dshx trial`.
#SBATCH --job-name=dshx-trial
#SBATCH --array=1-4
#SBATCH --output=../shards/%A-%a.log
set -eu

exec dshx trial "$@" --shard "$SLURM_ARRAY_TASK_ID/$SLURM_ARRAY_TASK_COUNT" --json \
    > "../shards/$SLURM_ARRAY_JOB_ID-$SLURM_ARRAY_TASK_ID.json"
