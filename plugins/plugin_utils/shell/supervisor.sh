# shellcheck shell=dash
# Leads the process group of one slot, and ends it at the deadline with no controller's help.
# Arguments: the slot, the seconds that it may live.
cd "$1" || exit
{
    sleep "$2"
    : >expired
    timeout 30 sh remove
    sweep "$1"
    kill -KILL 0
} &
sh command <entry >out 2>err
status=$?
sweep "$1"
echo "$status" >status
kill -KILL 0
