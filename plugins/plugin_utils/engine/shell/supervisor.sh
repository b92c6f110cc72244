# shellcheck shell=dash disable=SC3028,SC3060
# Leads the process group of one slot, and ends it at the deadline with no controller's help.
# Arguments: the slot, the seconds that it may live. Descriptor 3 is its gate, and 4 closes when it ends.
cd "$1" || exit
{
    sleep "$2"
    : >expired
    timeout 30 sh remove
    sweep "$1"
    kill -KILL 0
} &

# A release writes the time of the start, in microseconds.
pass_gate() {
    read -r start <&3
    pause=$((start - ${EPOCHREALTIME/./}))
    [ "$pause" -le 0 ] || usleep "$pause"
}

# Every stack writes its output to a pipe, which a reader on the host copies to the slot. Through Docker's own streams
# output would cost several times as much, and a file that a container wrote would count against its memory limit.
start_readers() {
    cat pipes/out >>out 3>&- 4>&- || : >lost &
    out_reader=$!
    cat pipes/err >>err 3>&- 4>&- || : >lost &
    err_reader=$!
}

# A reader ends when its pipe is empty and closed. A process that escaped the sweep could keep it open for ever.
await_readers() {
    { sleep 5 && kill -KILL "$out_reader" "$err_reader"; } 3>&- 4>&- &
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
fi
start_readers
sh command <"$input" >pipes/out 2>pipes/err 3>&- 4>&-
status=$?
sweep "$1"
await_readers
echo "$status" >status
kill -KILL 0
