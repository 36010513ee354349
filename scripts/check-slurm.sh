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

# The first run has a tourcat that fails for one part.
cat > flaky << 'EOF'
#!/bin/sh
case "$*" in "build --shard 2/4"*) exit 1 ;; esac
exec tourcat "$@"
EOF
chmod +x flaky
TOURCAT=$work/flaky "$script" 4 "my 6x7.sqlite" --board 6x7
wait_for queue_is_empty
test ! -e "my 6x7.sqlite"
before=$(stat -c %y "my 6x7.sqlite.parts/0.log")

"$script" 4 "my 6x7.sqlite" --board 6x7 | grep "Submitted 1 of 4"
wait_for queue_is_empty
test "$(stat -c %y "my 6x7.sqlite.parts/0.log")" = "$before"
tourcat build --board 6x7 --db single.sqlite > /dev/null
digest() { tourcat query "SELECT digest FROM catalogue" --db "$1"; }
test "$(digest "my 6x7.sqlite")" = "$(digest single.sqlite)"
echo "Slurm rebuilt only the failed part, and the merge equals a single build."
