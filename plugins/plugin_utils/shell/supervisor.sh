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
sh command <"$input" >out 2>>err 3>&- 4>&-
status=$?
sweep "$1"
echo "$status" >status
kill -KILL 0
