#!/usr/bin/env bash
# Tests catalogue.sbatch against a private one-node Slurm on 127.0.0.1. It needs root, Debian's
# slurm-wlm and munge, and tourcat on the PATH.
set -euo pipefail
script=$(realpath "$(dirname "$0")/catalogue.sbatch")
work=$(mktemp -d)
chmod 755 "$work"
cd "$work"
trap 'jobs -p | xargs -r kill; wait; rm -rf "$work"' EXIT
mkdir state spool

export SLURM_CONF=$work/slurm.conf
cat > slurm.conf << EOF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmctldPort=16817
SlurmdPort=16818
SlurmUser=root
AuthInfo=socket=$work/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=sched_interval=1,batch_sched_delay=0
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
NodeName=$(hostname -s) NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=test Nodes=ALL Default=YES State=UP
EOF
mungekey --create --keyfile munge.key
munged -F --force --key-file "$work/munge.key" --socket "$work/munge.socket" --pid-file "$work/munge.pid" --seed-file "$work/munge.seed" 2> munge.log &

wait_for() {
  for _ in $(seq 120); do
    if eval "$1"; then return; fi
    sleep 0.5
  done
  tail ./*.log
  echo "timed out waiting for: $1" >&2
  exit 1
}
node_is_idle() { [ "$(sinfo -h -o %t 2> /dev/null)" = idle ]; }
queue_is_empty() { [ -z "$(squeue -h)" ]; }
wait_for 'test -S munge.socket'
slurmctld -D 2> slurmctld.log &
slurmd -D 2> slurmd.log &
wait_for node_is_idle

digest() { tourcat query "SELECT digest FROM catalogue" --db "$1"; }

# No variable reaches the jobs. The first run has a tourcat that fails for one part.
export SBATCH_EXPORT=NONE
cat > flaky << EOF
#!/bin/sh
echo "\$*" >> "$work/calls"
case "\$*" in "build --shard 2/4"* | "count --shard 2/4"*) exit 1 ;; esac
exec "$(realpath "$(command -v tourcat)")" "\$@"
EOF
chmod +x flaky
TOURCAT=./flaky "$script" --cpus-per-task=2 4 "my 6x7.sqlite" --board 6x7
wait_for queue_is_empty
test ! -e "my 6x7.sqlite"
test "$(grep -c '^build .* --threads 2' calls)" = 4
before=$(stat -c %y "my 6x7.sqlite.parts/0.log")

"$script" 4 "my 6x7.sqlite" --board 6x7 | grep "Submitted 1 of 4"
wait_for queue_is_empty
test "$(stat -c %y "my 6x7.sqlite.parts/0.log")" = "$before"
tourcat build --board 6x7 --db single.sqlite > /dev/null
test "$(digest "my 6x7.sqlite")" = "$(digest single.sqlite)"
echo "Slurm rebuilt only the failed part, and the merge equals a single build."

TOURCAT=./flaky "$script" count 4 "my 7x8" --board 7x8 --memory 100M
wait_for queue_is_empty
test ! -e "my 7x8.logs/total.log"
"$script" count 4 "my 7x8" --board 7x8 | grep "Submitted 1 of 4"
wait_for queue_is_empty
test "$(cat "my 7x8.logs/total.log")" = "$(tourcat count --board 7x8)"
echo "Slurm counted only the failed shard again, and the total equals a single count."

# Every part is held in the queue, and then every other one, which makes the longest list of ranges.
# squeue writes a range as 1-999:2, and with --array leaves out the last task of such a one.
queued_parts() {
  squeue -h -o %K --name tourcat-part | while IFS=:- read -r first last step; do seq "$first" "${step:-1}" "$last"; done
}
for missing in 2500 1250; do
  "$script" --hold 2500 many.sqlite --board 3x12
  test "$(queued_parts | wc -l)" = "$missing"
  scancel --user root
  wait_for queue_is_empty
  seq -f many.sqlite.parts/%.0f.sqlite 0 2 2499 | xargs touch
done
rm many.sqlite.parts/*.sqlite
seq 0 2499 | grep -vxE '7|999|1000|2499' |
  xargs -P 2 -I {} tourcat build --board 3x12 --shard {}/2500 --db many.sqlite.parts/{}.sqlite > /dev/null
"$script" 2500 many.sqlite --board 3x12 | grep "Submitted 4 of 2500"
wait_for queue_is_empty
test -e many.sqlite.parts/1000.log
tourcat build --board 3x12 --db few.sqlite > /dev/null
test "$(digest many.sqlite)" = "$(digest few.sqlite)"
echo "Slurm takes 2500 parts."
