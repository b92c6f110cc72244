# shellcheck shell=dash
# The node's ends of the pipes that pod.sh makes.

# attach DIRECTORY: passes standard input to the pod's shell and stores its output, until the pod ends.
# Returns the shell's exit status.
attach() {
    until [ -e "$1/ready" ]; do usleep 10000; done
    # Opening a pipe only to read would wait for ever, were the pod gone already.
    # shellcheck disable=SC2094
    exec 5<&0 6<>"$1/out" 7<"$1/out" 6<>"$1/err" 8<"$1/err" 6>&-
    { cat <&5 && echo exit; } 1<>"$1/in" &
    # The output goes straight into the process's directory, so that it is copied once, as under other runtimes.
    # The file `lost` tells process.sh that some of it is missing.
    cat <&8 >>err || : >lost &
    cat <&7 >>out || : >lost
    wait $!
    local status=137
    if [ -s "$1/status" ]; then
        read -r status <"$1/status"
    fi
    return "$status"
}

# stop DIRECTORY: tells the pod to remove its data and end, and waits for that.
stop() {
    [ -e "$1/ready" ] || return 0
    echo 1<>"$1/stop"
    # shellcheck disable=SC2094
    cat 3<>"$1/out" <"$1/out" 3>&- >/dev/null
}
