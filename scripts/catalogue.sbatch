#!/usr/bin/env bash
# Builds one catalogue as Slurm job arrays, with a merge that depends on them. Run it on a login node:
#
#   scripts/catalogue.sbatch [SBATCH OPTIONS] PARTS FILE [FAMILY OPTIONS]
#   scripts/catalogue.sbatch --cpus-per-task=4 --time=2:00:00 64 6x9.sqlite --board 6x9
#
# The parts and their logs go to FILE.parts/. Run the same line again after a failure, and only the
# parts that are missing are built. Write Slurm's own options as --name=value, or set its SBATCH_*
# variables. TOURCAT names the program.
set -euo pipefail

# A job gets all that it needs as arguments, since Slurm may be told to export no variables.
if [ "${1-}" = --task ]; then
  tourcat=$2 parts=$3 folder=$4 part=$(($5 + SLURM_ARRAY_TASK_ID))
  shift 5
  # A part takes its name only once it is whole.
  "$tourcat" build --shard "$part/$parts" --db "$folder/$part.unfinished" --threads "${SLURM_CPUS_ON_NODE:-1}" "$@"
  exec mv "$folder/$part.unfinished" "$folder/$part.sqlite"
elif [ "${1-}" = --merge ]; then
  exec "$2" merge "$3"/*.sqlite --db "$4" --threads "${SLURM_CPUS_ON_NODE:-1}"
fi

# sbatch itself has no variable for this option.
sbatch=(sbatch --parsable ${SBATCH_CPUS_PER_TASK:+"--cpus-per-task=$SBATCH_CPUS_PER_TASK"})
while [[ ${1-} == -* ]]; do
  [[ $1 =~ ^-[[:alpha:]]$ ]] && { echo "write $1 and its value as one word, as in --cpus-per-task=4" >&2; exit 2; }
  sbatch+=("$1")
  shift
done
if [ $# -lt 2 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]] || [[ $2 =~ ^(-|[0-9]+$) ]]; then
  echo "usage: $0 [--SBATCH-OPTION=VALUE...] PARTS FILE [FAMILY OPTIONS]" >&2
  exit 2
fi
tourcat=$(command -v "${TOURCAT:-tourcat}") || { echo "tourcat is not on the PATH: install it, or set TOURCAT" >&2; exit 1; }
tourcat=$(realpath --no-symlinks "$tourcat")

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

# The missing parts among the thousand from $1, counted from there, as ranges such as 0-3,7-7.
missing_from() {
  local index start='' ranges=''
  for ((index = 0; index <= 1000; index++)); do
    if ((index < 1000 && $1 + index < parts)) && [ ! -e "$folder/$(($1 + index)).sqlite" ]; then
      start=${start:-$index}
    elif [ -n "$start" ]; then
      ranges+=,$start-$((index - 1)) start=''
    fi
  done
  echo "${ranges#,}"
}

# Slurm's default MaxArraySize allows a thousand tasks in an array.
logs=${folder//%/%%} arrays='' built=$(find "$folder/" -name '*.sqlite' | wc -l)
for ((first = 0; first < parts; first += 1000)); do
  ranges=$(missing_from "$first")
  [ -n "$ranges" ] || continue
  if ((first == 0)); then log=%a; else log=$((first / 1000))%3a; fi
  array=$("${sbatch[@]}" --job-name tourcat-part --array "$ranges" --output "$logs/$log.log" \
    "$0" --task "$tourcat" "$parts" "$folder" "$first" "$@")
  arrays+=:${array%%;*}
done
merge=$("${sbatch[@]}" --job-name tourcat-merge ${arrays:+--dependency "afterok$arrays" --kill-on-invalid-dep yes} \
  --output "$logs/merge.log" "$0" --merge "$tourcat" "$folder" "$file")
echo "Submitted $((parts - built)) of $parts parts, and the merge as job ${merge%%;*}."
