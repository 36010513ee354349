#!/usr/bin/env bash
# Builds one catalogue, or makes one count, as Slurm job arrays with a last job that depends on them.
# Run it on a login node:
#
#   scripts/catalogue.sbatch [SBATCH OPTIONS] PARTS FILE [FAMILY OPTIONS]
#   scripts/catalogue.sbatch [SBATCH OPTIONS] count PARTS LEDGER [COUNT OPTIONS]
#   scripts/catalogue.sbatch --cpus-per-task=4 --time=2:00:00 64 6x9.sqlite --board 6x9
#
# A catalogue's parts and logs go to FILE.parts/. A count's logs go to LEDGER.logs/, where total.log has
# the result. Run the same line again after a failure, and only the parts that are missing are made.
# Write Slurm's own options as --name=value, or set its SBATCH_* variables. TOURCAT names the program.
set -euo pipefail

# A job gets all that it needs as arguments, since Slurm may be told to export no variables.
threads=(--threads "${SLURM_CPUS_ON_NODE:-1}")
case ${1-} in
  --build)
    tourcat=$2 parts=$3 folder=$4.parts part=$(($5 + SLURM_ARRAY_TASK_ID))
    # A part takes its name only once it is whole.
    "$tourcat" build --shard "$part/$parts" --db "$folder/$part.unfinished" "${threads[@]}" "${@:6}"
    exec mv "$folder/$part.unfinished" "$folder/$part.sqlite"
    ;;
  --merge) exec "$2" merge "$3".parts/*.sqlite --db "$3" "${threads[@]}" ;;
  --count) exec "$2" count --shard "$(($5 + SLURM_ARRAY_TASK_ID))/$3" --ledger "$4" "${threads[@]}" "${@:6}" ;;
  --total) exec "$2" count --ledger "$3" "${threads[@]}" "${@:4}" ;;
esac

# sbatch itself has no variable for this option.
sbatch=(sbatch --parsable ${SBATCH_CPUS_PER_TASK:+"--cpus-per-task=$SBATCH_CPUS_PER_TASK"})
while [[ ${1-} == -* ]]; do
  [[ $1 =~ ^-[[:alpha:]]$ ]] && { echo "write $1 and its value as one word, as in --cpus-per-task=4" >&2; exit 2; }
  sbatch+=("$1")
  shift
done
if [ "${1-}" = count ]; then task=count last=total && shift; else task=build last=merge; fi
if [ $# -lt 2 ] || ! [[ $1 =~ ^[1-9][0-9]*$ ]] || [[ $2 =~ ^(-|[0-9]+$) ]]; then
  echo "usage: $0 [--SBATCH-OPTION=VALUE...] [count] PARTS FILE [OPTIONS]" >&2
  exit 2
fi
tourcat=$(command -v "${TOURCAT:-tourcat}") || { echo "tourcat is not on the PATH: install it, or set TOURCAT" >&2; exit 1; }
tourcat=$(realpath --no-symlinks "$tourcat")

parts=$1 file=${2%/} options=("${@:3}")

# A mistake in the options is caught here, not once in every task.
if [ $task = count ]; then
  folder=$file.logs
  estimate() {
    "$tourcat" count --estimate --shard "$1/$parts" --ledger "$file" --format csv --output /dev/stdout "${options[@]}"
  }
  is_done() { [ -d "$file" ] && [[ $(estimate "$1" 2> /dev/null) == *,0,0,0 ]]; }
  estimate 0 > /dev/null 2>&1 || estimate 0
  mkdir -p "$folder"
else
  folder=$file.parts
  is_done() { [ -e "$folder/$1.sqlite" ]; }
  trial() { "$tourcat" enumerate --limit 0 --shard "0/$parts" "${options[@]}"; }
  trial 2> /dev/null || trial
  mkdir -p "$folder"
  request=$(printf '%q ' "$parts" "${options[@]}")
  [ -e "$folder/request" ] || echo "$request" > "$folder/request"
  if [ "$(cat "$folder/request")" != "$request" ]; then
    echo "$folder holds the parts of another request ($(cat "$folder/request")): remove it, or name another file" >&2
    exit 1
  fi
fi

# Slurm's default MaxArraySize allows a thousand tasks in an array. Each is given as ranges, such as 0-3,7-7.
logs=${folder//%/%%} arrays='' missing=0
for ((first = 0; first < parts; first += 1000)); do
  start='' ranges=''
  for ((index = 0; index <= 1000; index++)); do
    if ((index < 1000 && first + index < parts)) && ! is_done $((first + index)); then
      start=${start:-$index} missing=$((missing + 1))
    elif [ -n "$start" ]; then
      ranges+=,$start-$((index - 1)) start=''
    fi
  done
  [ -n "$ranges" ] || continue
  if ((first == 0)); then log=%a; else log=$((first / 1000))%3a; fi
  array=$("${sbatch[@]}" --job-name tourcat-part --array "${ranges#,}" --output "$logs/$log.log" \
    "$0" --$task "$tourcat" "$parts" "$file" "$first" "${options[@]}")
  arrays+=:${array%%;*}
done
job=$("${sbatch[@]}" --job-name tourcat-$last ${arrays:+--dependency "afterok$arrays" --kill-on-invalid-dep yes} \
  --output "$logs/$last.log" "$0" --$last "$tourcat" "$file" "${options[@]}")
echo "Submitted $missing of $parts parts, and the $last as job ${job%%;*}."
