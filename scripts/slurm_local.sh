#!/usr/bin/env bash
# A Slurm cluster of this one machine, on loopback and with all its files in one folder, to try slurm_learn.py on.
# It needs `apt install slurmctld slurmd slurm-client munge`.
#   scripts/slurm_local.sh start DIR; export SLURM_CONF=DIR/slurm.conf; ...; scripts/slurm_local.sh stop DIR
set -euo pipefail
usage="usage: $0 start|stop DIR"
folder=$(realpath -m "${2:?$usage}")
export SLURM_CONF=$folder/slurm.conf PATH=$PATH:/usr/sbin

fail() { echo "error: $1" >&2 && exit 1; }

stop() {
    scancel --me 2>/dev/null || true
    for daemon in slurmd slurmctld munged; do
        pid=$(cat "$folder/$daemon.pid" 2>/dev/null) || continue
        # The number may be stale, and belong to another process by now.
        grep -qsF "$folder" "/proc/$pid/cmdline" && kill "$pid" && timeout 20 tail --pid "$pid" -f /dev/null
        rm -f "$folder/$daemon.pid"
    done
}

start() {
    local host user
    host=$(hostname -s) user=$(id -un)
    [[ $folder =~ ^[[:alnum:]/._-]+$ ]] || fail "Slurm's configuration cannot hold the path '$folder'"
    [ ! -e "$folder/slurmctld.pid" ] || fail "a cluster was started in '$folder': stop it first"
    # The daemons listen on the address of the host's name.
    getent ahostsv4 "$(hostname)" | head -n 1 | grep -q '^127\.' || fail "the name '$(hostname)' is not on loopback"
    mkdir -p "$folder/state" "$folder/spool"
    [ -e "$folder/munge.key" ] || mungekey --create --keyfile "$folder/munge.key"
    cat >"$SLURM_CONF" <<END
ClusterName=local
SlurmctldHost=$host(127.0.0.1)
SlurmctldPort=${SLURM_PORT:-16817}
SlurmdPort=$((${SLURM_PORT:-16817} + 1))
CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
SlurmUser=$user
SlurmdUser=$user
AuthInfo=socket=$folder/munge.socket,cred_expire=10
StateSaveLocation=$folder/state
SlurmdSpoolDir=$folder/spool
SlurmctldPidFile=$folder/slurmctld.pid
SlurmdPidFile=$folder/slurmd.pid
SlurmctldLogFile=$folder/slurmctld.log
SlurmdLogFile=$folder/slurmd.log
ProctrackType=proctrack/pgid
SelectType=select/cons_tres
SelectTypeParameters=CR_CPU
SchedulerParameters=batch_sched_delay=0,sched_interval=1
SlurmdParameters=config_overrides
ReturnToService=2
MpiDefault=none
MailProg=/bin/true
NodeName=$host NodeAddr=127.0.0.1 CPUs=$(nproc)
PartitionName=all Nodes=$host Default=YES
END
    munged --force --key-file "$folder/munge.key" --socket "$folder/munge.socket" --pid-file "$folder/munged.pid" \
        --log-file "$folder/munged.log" --seed-file "$folder/munge.seed"
    slurmctld -c -f "$SLURM_CONF" && slurmd -c -f "$SLURM_CONF"
    for _ in $(seq 30); do
        [ "$(sinfo --noheader --format %t 2>/dev/null)" = idle ] && echo "export SLURM_CONF=$SLURM_CONF" && return
        sleep 1
    done
    stop
    fail "the cluster did not come up: see the logs in '$folder'"
}

case $1 in
start) start ;;
stop) [ -e "$SLURM_CONF" ] || fail "no cluster was started in '$folder'" && stop ;;
*) fail "$usage" ;;
esac
