# shellcheck shell=dash disable=SC2154
# A toy host's guests. Each has a directory with the role's files, and `pid`, the id of its first process.
# Given: pool.

# toy_state DOMAIN: prints running, paused or off, and sets $pid.
toy_state() {
    pid=$(cat "$pool/$1/pid" 2>/dev/null)
    # A number alone could by now be another program's.
    if [ -z "$pid" ] || ! grep -qsxF "$1" "/proc/$pid/root/run/toy"; then
        echo off
    elif grep -q '^State:.T' "/proc/$pid/status"; then
        echo paused
    else
        echo running
    fi
}

toy_domains() {
    local record
    for record in "$pool"/*/record.json; do
        [ ! -f "$record" ] || basename "${record%/*}"
    done
}

# toy_signal DOMAIN SIGNAL: sends it to every process of the guest.
toy_signal() {
    toy_state "$1" >/dev/null
    # Within the guest's PID namespace, -1 stands for all of its processes but the first.
    /usr/bin/nsenter --target "$pid" --pid /bin/sh -c "kill -$2 -1" 2>/dev/null
    kill "-$2" "$pid"
    say changed "$1"
}

toy_inspect() {
    local domain
    say architecture "$(uname -m)"
    say cpus "$(awk '$1 == "Cpus_allowed_list:" { print $2 }' /proc/1/status)"
    say memory "$(awk '/^MemTotal/ { print $2 }' /proc/meminfo)"
    for domain in $(toy_domains); do
        say "state.$domain" "$(toy_state "$domain")"
        send "$domain.record" <"$pool/$domain/record.json"
        [ ! -f "$pool/$domain/contents" ] || send "$domain.contents" <"$pool/$domain/contents"
    done
}

# toy_start DOMAIN
toy_start() {
    local tries=100
    case $(toy_state "$1") in
    paused) toy_signal "$1" CONT ;;
    off)
        /usr/bin/setsid /usr/bin/unshare --mount --pid --fork --propagation=slave /bin/sh -e "$pool/$1/boot" \
            </dev/null >"$pool/$1/console" 2>&1 &
        while [ "$(toy_state "$1")" = off ] && [ $((tries -= 1)) -gt 0 ]; do sleep 0.1; done
        say changed "$1"
        say "started.$1" yes
        ;;
    esac
}

# toy_pause DOMAIN
toy_pause() {
    [ "$(toy_state "$1")" != running ] || toy_signal "$1" STOP
}

# toy_power_off DOMAIN
toy_power_off() {
    [ "$(toy_state "$1")" != off ] || return 0
    toy_signal "$1" KILL
    while [ "$(toy_state "$1")" != off ]; do sleep 0.1; done
}

# toy_checkpoint DOMAIN CONTENTS
toy_checkpoint() {
    toy_state "$1" >/dev/null
    must "copy the disk of $1" tar -cf "$pool/$1/checkpoint.tar" -C "/proc/$pid/root/var/lib/layercost" .
    printf '%s' "$2" >"$pool/$1/contents"
}

# toy_remove DOMAIN
toy_remove() {
    toy_power_off "$1"
    remove_lab_dir "$pool/$1"
}

# toy_console DOMAIN
toy_console() {
    say state "$(toy_state "$1")"
    send console <"$pool/$1/console"
}

# toy_run_only WANTED
toy_run_only() {
    local domain
    for domain in $(toy_domains); do
        case " $1 " in
        *" $domain "*) toy_start "$domain" ;;
        *) toy_pause "$domain" ;;
        esac
    done
}

# toy_check WANTED
toy_check() {
    local domain running=
    for domain in $(toy_domains); do
        [ "$(toy_state "$domain")" != running ] || running="${running:+$running }$domain"
    done
    [ "$running" = "$1" ] || fail "The guests that ran are '$running', and should be '$1'."
}
