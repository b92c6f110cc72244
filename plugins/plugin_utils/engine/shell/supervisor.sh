# shellcheck shell=dash disable=SC3028,SC3045,SC3060
# Runs the process of one slot (see process.sh) in a process group, and ends that at the deadline without the
# controller.
# Arguments: the slot, and the seconds that the process may live.
# Descriptor 3 is the gate, the pipe on which a release arrives. Descriptor 4 closes at the end, which await_end
# notices.
cd "$1" || exit
{
    sleep "$2"
    : >expired
    timeout 30 sh remove
    sweep "$1"
    kill -KILL 0
} &

# pass_gate: waits for a release, and then until the time that it names, in microseconds.
pass_gate() {
    read -r start <&3
    pause=$((start - ${EPOCHREALTIME/./}))
    [ "$pause" -le 0 ] || usleep "$pause"
}

# The named pipe on which a line makes this machine's sampler read its counters, if there is one. See
# monitor/counters.sh.
marks=${1##*/}
marks=${marks%-measure*}
marks=../${marks%-server*}-monitor-host/marks

# pass_marks: writes each mark of an edge of the measured window to $marks. It looks only at the first 4 MB or so of its
# input, so that it cannot slow down a program that prints much.
pass_marks() {
    dd bs=512 count=8192 | awk '/^@(work_)?(began|ended) / { print "mark"; fflush() }' 1<>"$marks"
    exec cat >/dev/null
}

# copy_errors SLOT: copies the process's standard error to the slot, and passes on the marks of one that measures.
copy_errors() {
    local name="${1##*/}"
    if [ -p "$marks" ] && [ "${name%-measure*}" != "$name" ]; then
        { tee -a err <pipes/err || : >lost; } | pass_marks
    else
        cat pipes/err >>err
    fi
}

# start_readers SLOT: copies the process's output from its pipes to the slot. Every stack writes to such pipes. Through
# Docker's own streams output would cost several times as much, and a file that a container wrote would count against
# its memory limit.
start_readers() {
    cat pipes/out >>out 3>&- 4>&- || : >lost &
    out_reader=$!
    copy_errors "$1" 3>&- 4>&- || : >lost &
    err_reader=$!
}

# await_readers: waits at most 5 s for the readers, each of which ends when its pipe is empty and closed. A process that
# escaped the sweep could keep a pipe open for ever.
await_readers() {
    # Nothing is written to descriptor 4, so `read` sleeps, and needs no process for that.
    { read -r -t 5 _ <&4 || kill -KILL "$out_reader" "$err_reader"; } &
    wait "$out_reader" "$err_reader"
}

input=entry
if [ -s rest ]; then
    # The shell in the toolbox waits for more of its script, which works alike under every runtime.
    input=feed
    mkfifo feed
    { cat entry && pass_gate && cat rest; } >feed &
elif [ -e rest ]; then
    echo @waiting >>err
    pass_gate
    echo "@began $EPOCHREALTIME" >>err
    [ ! -p "$marks" ] || echo mark 1<>"$marks"
fi
start_readers "$1"
sh command <"$input" >pipes/out 2>pipes/err 3>&- 4>&-
status=$?
sweep "$1"
await_readers
echo "$status" >status
kill -KILL 0
