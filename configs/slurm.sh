#!/usr/bin/env bash
# A study on 2 machines with 4 GPUs each:  sbatch slurm.sh study.toml results
# The program, the inputs and the output must be on a file system that all machines share.
# A job that is cut off goes on from its checkpoints when it is submitted again, at any size.
#
#SBATCH --job-name=binet
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=8
#SBATCH --time=04:00:00
#SBATCH --requeue
set -euo pipefail

# Without GPUs, take one task for each machine, all its cores, and --device cpu.
srun --mpi=pmix --kill-on-bad-exit=1 --cpus-per-task="$SLURM_CPUS_PER_TASK" \
  binet run "$1" --out "$2" --force --device cuda
