# shellcheck shell=dash disable=SC3028,SC3045
# The first process of a replica. It runs the server's script, which it finds in a directory of its node's, and keeps
# its log there. engine/trial/replicas.py reads that.
# Arguments: that directory, and the port that it opens once the server is ready.
busybox=/.layercost/busybox
log=$1/$POD_NAME.err
# Without a script, its trial is over. With a log, it has been restarted, which fails the trial. To end now would only
# make the kubelet start it again.
if [ ! -e "$1/script" ] || [ -e "$log" ]; then
    exec "$busybox" sleep 2000000000
fi
exec >>"$log" 2>&1
# Nothing is written to this pipe, so `read` sleeps on it, and needs no process for that.
"$busybox" mkfifo /tmp/.pause && exec 3<>/tmp/.pause || exit
echo "@started $EPOCHREALTIME"
echo "@seen replica $POD_NAME"

# report_cpu: logs the nanoseconds of CPU time that the container has used, under cgroup v1 or v2.
report_cpu() {
    local key used
    if [ -r /sys/fs/cgroup/cpuacct/cpuacct.usage ]; then
        read -r used </sys/fs/cgroup/cpuacct/cpuacct.usage
    elif read -r key used </sys/fs/cgroup/cpu.stat && [ "$key" = usage_usec ]; then
        used=${used}000
    else
        return
    fi
    printf '\n@cpu %s %s\n' "$EPOCHREALTIME" "$used"
}

while :; do
    report_cpu
    read -r -t 1 _ <&3
done &
{
    until "$busybox" grep -q '^@ready ' "$log"; do
        read -r -t 0.2 _ <&3
    done
    exec "$busybox" nc -ll -p "$2" -e "$busybox" true
} &
"$busybox" sh -s <"$1/script" 3>&- &
# The first process of a container ignores a signal for which it has no handler.
trap exit TERM
wait $!
