#!/bin/sh
# shellcheck disable=SC2016,SC2034
set -eu
export FILES="${PARAM_FILES-}" LAYERCOST_KILLED=/tmp/.killed-by-command
# /tmp is memory under one runtime, and the layer under another.
export TMPDIR="$PWD"
[ "$HOME" != /tmp ] || HOME=$PWD
busybox=/.layercost/busybox
shell=/bin/sh
[ -x "$shell" ] || shell="$busybox sh"
# A command that fails in the middle of a pipe must not give a figure, and not every sh can see to that.
strictly=-e
if $shell -o pipefail -c : 2>/dev/null; then
    strictly="-e -o pipefail"
    export LAYERCOST_HAS_PIPEFAIL=yes
fi

# Functions for BusyBox's sh, since an image may have no program that lists processes.
process_functions='
    # Sets `members` to the processes of this trial, as " PID:PARENT ". They share its /tmp, or its container.
    list_members() {
        members=
        for path in /proc/[0-9]*; do
            if [ /proc/1/root/tmp -ef /tmp ] || [ "$path/root/tmp" -ef /tmp ]; then
                read -r status 2>/dev/null <"$path/stat" || continue
                set -- ${status##*) }
                [ "$1" = Z ] || members="$members ${path#/proc/}:$2 "
            fi
        done
    }

    # Sets `left` to the name of a process that is not among `earlier`, and whose parent has ended.
    # Sets `is_working` if one of those is not among the `killed`.
    find_left() {
        left= is_working=
        list_members
        read -r engine_command </proc/$PPID/cmdline || :
        for member in $members; do
            pid=${member%:*} parent=${member#*:}
            case $earlier in *" $pid:"*) continue ;; esac
            case $members in *" $parent:"*) [ "$parent" = 1 ] || continue ;; esac
            read -r its_command 2>/dev/null <"/proc/$pid/cmdline" || :
            # That is the watchdog of the time limit.
            [ "$its_command" != "$engine_command" ] || continue
            read -r left 2>/dev/null <"/proc/$pid/comm" || continue
            # A name or a job does not say which processes it stands for.
            case $killed in
            *" $pid "* | *pkill* | *" %"* | *" -$pid "*) ;;
            *) is_working=yes && return ;;
            esac
        done
    }

    # refuse_background_work SCRIPT: a process that the script has killed gets two seconds to end.
    refuse_background_work() {
        tries=100 killed=
        [ ! -e "$LAYERCOST_KILLED" ] || killed=$(cat "$LAYERCOST_KILLED")
        case $1 in *"pkill "* | *"killall "*) killed=pkill ;; esac
        while find_left && [ "$left" ] && [ -z "$is_working" ] && [ $((tries -= 1)) -gt 0 ]; do usleep 20000; done
        [ "$left" ] || return 0
        echo "layercost: the command ended while $left still ran in the background. Add wait, or start a server in warm_up." >&2
        exit 1
    }

    list_members
    earlier=$members
'
