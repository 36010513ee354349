#!/usr/bin/env bash
# Builds one catalogue as a Slurm job array, with a merge that depends on it. Run it on a login node:
#
#   scripts/catalogue.sbatch PARTS FILE [FAMILY OPTIONS]
#   scripts/catalogue.sbatch 64 6x9.sqlite --board 6x9
#
# The parts and their logs go to FILE.parts/. Run the same line again after a failure, and only the
# parts that are missing are built. Give Slurm's own options in SBATCH_* variables, such as
# SBATCH_PARTITION, SBATCH_TIMELIMIT and SBATCH_MEM_PER_NODE. TOURCAT names the program.
set -euo pipefail
tourcat=$(command -v "${TOURCAT:-tourcat}") || { echo "tourcat is not on the PATH: install it, or set TOURCAT" >&2; exit 1; }

if [ "${1-}" = --task ]; then
  parts=$2 folder=$3 part=$SLURM_ARRAY_TASK_ID
  shift 3
  # A part takes its name only once it is whole.
  "$tourcat" build --shard "$part/$parts" --db "$folder/$part.unfinished" --threads "${SLURM_CPUS_ON_NODE:-1}" "$@"
  exec mv "$folder/$part.unfinished" "$folder/$part.sqlite"
elif [ "${1-}" = --merge ]; then
  exec "$tourcat" merge "$2"/*.sqlite --db "$3" --threads "${SLURM_CPUS_ON_NODE:-1}"
elif [ $# -lt 2 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]]; then
  echo "usage: $0 PARTS FILE [FAMILY OPTIONS]" >&2
  exit 2
fi

parts=$1 file=$2 folder=$2.parts
shift 2
# A mistake in the options is caught here, not once in every task.
"$tourcat" enumerate --limit 0 --shard "0/$parts" "$@" 2> /dev/null || exec "$tourcat" enumerate --limit 0 --shard "0/$parts" "$@"
mkdir -p "$folder"
request=$(printf '%q ' "$parts" "$@")
[ -e "$folder/request" ] || echo "$request" > "$folder/request"
if [ "$(cat "$folder/request")" != "$request" ]; then
  echo "$folder holds the parts of another request ($(cat "$folder/request")): remove it, or name another file" >&2
  exit 1
fi

missing=()
for ((part = 0; part < parts; part++)); do
  [ -e "$folder/$part.sqlite" ] || missing+=("$part")
done
export TOURCAT=$tourcat
logs=${folder//%/%%}
after=()
if [ ${#missing[@]} -gt 0 ]; then
  array=$(sbatch --parsable --job-name tourcat-part --array "$(IFS=,; echo "${missing[*]}")" \
    --output "$logs/%a.log" "$0" --task "$parts" "$folder" "$@")
  after=(--dependency "afterok:${array%%;*}" --kill-on-invalid-dep yes)
fi
merge=$(sbatch --parsable --job-name tourcat-merge "${after[@]}" --output "$logs/merge.log" "$0" --merge "$folder" "$file")
echo "Submitted ${#missing[@]} of $parts parts, and the merge as job ${merge%%;*}."
