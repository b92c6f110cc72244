# shellcheck shell=dash
# A node's side of the replicas that run on it. replica.sh is the pods' side.

# offer_script DIRECTORY: stores standard input there as the replicas' script, and lasts until the trial ends it.
offer_script() {
    mkdir -m 700 "$1" && cat >"$1/script" || return
    echo @ready >&2
    exec sleep 2000000000
}

# send_replica_logs DIRECTORY NAME: answers with each replica's log, and with their names as the fact NAME.replicas.
send_replica_logs() {
    local log name names=''
    for log in "$1"/*.err; do
        [ -f "$log" ] || continue
        name=replica-${log##*-}
        send "$name" <"$log"
        names="$names ${name%.err}"
    done
    say "$2.replicas" "$names"
}
