# shellcheck shell=dash
# The node's ends of the pipes that pod.sh makes.

# attach DIRECTORY: stands for the pod's shell, until the pod ends.
attach() {
    until [ -e "$1/ready" ]; do usleep 10000; done
    # Opening a pipe only to read would wait for ever, were the pod gone already.
    # shellcheck disable=SC2094
    exec 5<&0 6<>"$1/out" 7<"$1/out" 6<>"$1/err" 8<"$1/err" 6>&-
    { cat <&5 && echo exit; } 1<>"$1/in" &
    # Straight into the slot, so that a pod's output too is copied once. `lost` tells process.sh that some is missing.
    cat <&8 >>err || : >lost &
    cat <&7 >>out || : >lost
    wait $!
    local status=137
    [ ! -s "$1/status" ] || read -r status <"$1/status"
    return "$status"
}

# stop DIRECTORY: the pod removes its own data, wherever that is, and ends.
stop() {
    [ -e "$1/ready" ] || return 0
    echo 1<>"$1/stop"
    # shellcheck disable=SC2094
    cat 3<>"$1/out" <"$1/out" 3>&- >/dev/null
}
