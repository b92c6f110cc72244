#!/bin/sh
# An OpenStack cloud in namespaces of its own, and a network namespace for its users. Neither has a route out.
# DIRECTORY is one that build.sh has filled.
# Usage: cloud.sh start DIRECTORY | cloud.sh stop DIRECTORY | cloud.sh run DIRECTORY COMMAND...
set -eu
here=$(dirname "$(readlink -f "$0")")
action=$1
directory=$(readlink -m "$2")
shift 2
cloud=lctest-cloud
controller=lctest-cloud-controller

is_running() {
    [ -s "$directory/pid" ] && grep -qsF "$directory" "/proc/$(cat "$directory/pid")/cmdline"
}

first_process() {
    pgrep --parent "$(cat "$directory/pid")"
}

# run COMMAND...: runs a command in the cloud's own system.
run() {
    nsenter --target "$(first_process)" --mount --uts --ipc --net --pid \
        env -i PATH=/usr/sbin:/usr/bin:/cloud HOME=/root LANG=C.UTF-8 OS_CLIENT_CONFIG_FILE=/cloud/clouds.yaml "$@"
}

# connect INTERFACE ADDRESS...: joins the two namespaces by a link, and gives the controller's end these addresses.
connect() {
    interface=$1
    shift
    ip -netns $cloud link add "$interface" up type veth peer name "$interface" netns $controller
    ip -netns $controller link set "$interface" up
    for address; do
        ip -netns $controller address add "$address/24" dev "$interface"
    done
}

make_network() {
    for namespace in $cloud $controller; do
        ip netns add "$namespace"
        ip -netns "$namespace" link set lo up
    done
    connect api0 10.220.0.2
    connect lab0 10.220.1.2 10.220.1.3
    connect shared0 10.220.2.2
    connect external0 10.220.3.2
    ip -netns $cloud address add 10.220.0.1/24 dev api0
}

# Starts the cloud's system, with no service yet.
start_system() {
    make_network
    mkdir -p "$directory/system/root" "$directory/system/changes" "$directory/system/work" "$directory/state"
    cp -r "$here/inside" "$directory/system/changes/cloud"
    setsid nsenter --net=/run/netns/$cloud unshare --mount --uts --ipc --pid --kill-child \
        "$here/boot.sh" "$directory" </dev/null >"$directory/boot.log" 2>&1 &
    echo $! >"$directory/pid"
    tries=0
    until [ -e "$directory/system/changes/booted" ]; do
        if [ $((tries += 1)) -gt 300 ]; then
            echo "The cloud's system did not start: $(cat "$directory/boot.log")" >&2
            exit 1
        fi
        sleep 0.1
    done
}

# The kernel ends all the cloud's processes with its first, and its mounts and inner namespaces with them.
stop() {
    if is_running; then
        kill -KILL "$(first_process)"
        while is_running; do sleep 0.1; done
    fi
    for namespace in $cloud $controller; do
        [ ! -e "/run/netns/$namespace" ] || ip netns delete "$namespace"
    done
    for name in system state pid boot.log clouds.yaml; do
        rm -rf --one-file-system "${directory:?}/$name"
    done
}

case $action in
start)
    if is_running && [ -e "$directory/clouds.yaml" ]; then
        exit 0
    fi
    stop
    cp -a "$directory/initial-state/." "$directory/state"
    start_system
    run services.sh start-all
    install -m 600 "$here/inside/clouds.yaml" "$directory"
    echo started
    ;;
stop)
    if is_running; then
        echo stopped
    fi
    stop
    ;;
run)
    if ! is_running; then
        echo "No cloud is running in $directory." >&2
        exit 1
    fi
    run "$@"
    ;;
install)
    # For build_state.sh.
    start_system
    run install.sh
    ;;
*)
    echo "The action must be start, stop or run, and not $action." >&2
    exit 2
    ;;
esac
