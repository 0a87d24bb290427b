#!/usr/bin/env bash
# Start a real two-node Slurm, run a command beside it, and stop it: slurm.sh COMMAND...
# Needs root and Debian's slurm-wlm, munge and iproute2. It lives in namespaces of its own, with
# only a loopback network, and leaves the machine's /etc/slurm as it is.
set -euo pipefail
if [ -z "${FOLDWISE_IN_NAMESPACE:-}" ]; then
    FOLDWISE_IN_NAMESPACE=1 exec unshare --net --mount --pid --fork --kill-child --mount-proc bash "$0" "$@"
fi

ip link set lo up
# Slurm resolves no address, not even 127.0.0.1, on a host that has only that one.
ip address add 127.0.0.2/8 dev lo
mkdir -p /etc/slurm
mount -t tmpfs tmpfs /etc/slurm
state=$(mktemp -d)
mount -t tmpfs -o mode=755 tmpfs "$state"
stop() {
    cat "$state"/*.pid | xargs kill 2>/dev/null || true
    # The folder goes with the namespace. Removing it could fail while the controller still saves its state.
    umount --lazy "$state"
    rmdir "$state"
}
trap stop EXIT

cat >/etc/slurm/slurm.conf <<CONF
ClusterName=foldwise
SlurmctldHost=$(hostname -s)(127.0.0.1)
SlurmUser=root
AuthInfo=socket=$state/munge.socket
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
JobAcctGatherType=jobacct_gather/none
MpiDefault=none
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU_Memory
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0
MinJobAge=600
StateSaveLocation=$state/controller
SlurmctldPidFile=$state/controller.pid
SlurmctldLogFile=$state/controller.log
SlurmdSpoolDir=$state/%n
SlurmdPidFile=$state/%n.pid
SlurmdLogFile=$state/%n.log
NodeName=node1 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17001 CPUs=2 RealMemory=8000
NodeName=node2 NodeHostname=$(hostname -s) NodeAddr=127.0.0.1 Port=17002 CPUs=2 RealMemory=8000
PartitionName=main Nodes=node1,node2 Default=YES MaxTime=INFINITE State=UP
CONF

mkdir "$state"/{controller,node1,node2}
mungekey --create --keyfile "$state/munge.key"
munged --force --key-file "$state/munge.key" --socket "$state/munge.socket" --pid-file "$state/munge.pid" \
    --log-file "$state/munge.log" --seed-file "$state/munge.seed"
slurmctld
slurmd -N node1
slurmd -N node2
both_idle() { [ "$(sinfo --noheader --states idle --format %D)" = 2 ]; }
for _ in $(seq 60); do
    both_idle && break
    sleep 0.5
done
both_idle || { tail "$state"/*.log; exit 1; }
"$@"
