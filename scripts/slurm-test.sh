#!/bin/bash
# Runs examples/slurm/tune.sbatch under a real Slurm, cancels one array task while it works, and
# holds the result to that of one plain `nnctl tune`.
#
# The cluster is one node at 127.0.0.1 in a network namespace of its own, with its key, sockets and
# state in a temporary folder, so it touches no Slurm that the machine may belong to. It needs root,
# and Debian's slurmctld, slurmd, slurm-client, munge, iproute2 and jq. NNCTL names a built nnctl.
set -euo pipefail
shopt -s nullglob

root=$(cd "$(dirname "$0")/.." && pwd)

if [[ ${1:-} != --inside ]]; then
  work=$(mktemp -d)
  trap 'rm -rf "$work"' EXIT
  if [[ -n ${NNCTL:-} ]]; then
    cp "$(command -v "$NNCTL")" "$work/nnctl"
  else
    go build -C "$root" -o "$work/nnctl" ./cmd/nnctl
  fi
  unshare --net "$0" --inside "$work"
  exit
fi

cd "$2"
export NNCTL=$PWD/nnctl SLURM_CONF=$PWD/slurm.conf
daemons=()

fail() {
  echo "FAIL: $*" >&2
  tail -n 15 -- *.log *.out >&2
  exit 1
}

# await DESCRIPTION COMMAND... waits up to five minutes for the command to succeed.
await() {
  local deadline=$((SECONDS + 300))
  until "${@:2}"; do
    ((SECONDS < deadline)) || fail "gave up waiting for $1"
    sleep 0.1
  done
}

node_is_idle() { [[ $(sinfo --noheader --format=%t 2>/dev/null) == idle ]]; }
queue_is_empty() { [[ -z $(squeue --noheader) ]]; }
state_of() { squeue --noheader --states=all --jobs="$1" --format=%T; }
has_a_trial() { compgen -G "study/trials/*-$1.json" >/dev/null; }

start_cluster() {
  ip link set lo up
  ip address add 127.0.0.2/8 dev lo # getaddrinfo does not count 127.0.0.1 as having IPv4
  chmod 755 . # munged wants its socket in reach of all
  mungekey --create --keyfile=munge.key
  munged --foreground --key-file="$PWD/munge.key" --socket="$PWD/munge.socket" \
    --pid-file="$PWD/munged.pid" --seed-file="$PWD/munged.seed" &>munged.log &
  daemons+=($!)
  await munged test -S munge.socket

  mkdir state spool
  cat >slurm.conf <<CONF
ClusterName=test
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$PWD/munge.socket
StateSaveLocation=$PWD/state
SlurmdSpoolDir=$PWD/spool
SlurmctldPidFile=$PWD/slurmctld.pid
SlurmdPidFile=$PWD/slurmd.pid
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
NodeName=node NodeAddr=127.0.0.1 CPUs=2
PartitionName=test Nodes=node Default=YES
CONF
  slurmctld -D &>slurmctld.log &
  daemons+=($!)
  slurmd -D -N node &>slurmd.log &
  daemons+=($!)
  await "the node" node_is_idle
}

stop_cluster() {
  if queue=$(timeout 5 squeue --noheader 2>/dev/null) && [[ -n $queue ]]; then
    scancel --partition=test
    await "the jobs to end" queue_is_empty
  fi
  kill "${daemons[@]}" || true # some may have failed to start
  wait
}

trap stop_cluster EXIT
start_cluster

# As the repeats are a multiple of the shards, repeat 2 always falls to shard 2.
study=(--spec "$root/examples/course/spec.json" --data "$root/examples/course/datos.xls"
  --set training.early_stopping=null --grid layers.0.units=2..8 --repeats 16 --out best.safetensors --json)
submit() { sbatch --parsable "$@" "$root/examples/slurm/tune.sbatch" "${study[@]}" --dir study --results cluster.csv; }

array=$(submit --array=1-4 --output=shard-%a.out)
last=$(submit --dependency="afterany:$array" --output=cluster.json --error=last.out)
await "shard 2 to store a trial" has_a_trial 2
scancel "${array}_2"
await "the jobs to end" queue_is_empty

for task in 1 3 4; do
  [[ $(state_of "${array}_$task") == COMPLETED ]] || fail "array task $task did not complete"
done
[[ $(state_of "${array}_2") == CANCELLED ]] || fail "array task 2 was not cancelled"
[[ $(state_of "$last") == COMPLETED ]] || fail "the last job did not complete"
read -r total reused run < <(jq -r '.trials | "\(.total) \(.reused) \(.run)"' cluster.json)
((run > 0 && run < total / 4 && reused + run == total)) || fail "the last job ran $run trials and reused $reused, of $total"

mv best.safetensors cluster.safetensors
"$NNCTL" tune "${study[@]}" --results alone.csv >alone.json 2>alone.out || fail "the plain run failed"
cmp cluster.safetensors best.safetensors || fail "the models differ"
cmp cluster.csv alone.csv || fail "the rankings differ"
diff <(jq 'del(.trials)' cluster.json) <(jq 'del(.trials)' alone.json) || fail "the results differ"

echo "ok: $(sinfo --version), one node. Shards stored $reused of $total trials, and the last job ran the $run that the cancelled task left."
echo "The model and the ranking are byte for byte those of one plain run."
