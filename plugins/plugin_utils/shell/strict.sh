# shellcheck shell=dash
# The checks that strict_shell.py adds to a user's command. They run in the toolbox's sh, which has -e set.

trap 'exit 1' USR2
layercost_jobs=

# layercost_check STATUS: comes after `a && b`, and lets -e end the script if that has failed.
layercost_check() {
    [ "$1" = 0 ] || layercost_complain "a command before && failed with status $1. To test with it, use if."
    return "$1"
}

layercost_complain() {
    case $- in
    *e*) echo "layercost: $1" >&2 ;;
    esac
}

# Comes first in $(...), and ends the whole script if that fails. Status 141 only means that a reader has had enough.
layercost_watch() {
    # BusyBox turns -e off in $(...).
    [ "${layercost_may_unset_e-}" ] || set -e
    case $- in
    *e*) trap 'layercost_report $?' EXIT ;;
    esac
}

layercost_report() {
    [ "$1" != 0 ] && [ "$1" != 141 ] || return 0
    echo "layercost: a command in \$(...) or in a pipe failed with status $1. If it may, add || true." >&2
    kill -USR2 $$
}

# Comes first in each command of a pipe but the last. The variable is set by a caller that starts sh with pipefail.
layercost_watch_pipe() {
    [ "${LAYERCOST_HAS_PIPEFAIL-}" ] || layercost_watch
}

# Comes after `command &`. A subshell inherits the list, so each job is noted with the shell that may wait for it.
layercost_note_job() {
    local shell rest
    IFS=' ' read -r shell rest </proc/self/stat
    layercost_jobs="$layercost_jobs $shell:$! "
}

# layercost_await_jobs all|ended: fails if one of this shell's background jobs has.
layercost_await_jobs() {
    local shell rest job status=0 IFS=' '
    read -r shell rest </proc/self/stat
    for job in $layercost_jobs; do
        if [ "${job%:*}" = "$shell" ] && { [ "$1" = all ] || ! kill -0 "${job#*:}" 2>/dev/null; }; then
            layercost_await_job "${job#*:}" || status=$?
        fi
    done
    return "$status"
}

# layercost_await_job PID: a job that was told to stop, with HUP, INT or TERM, has not failed.
layercost_await_job() {
    local status=0
    layercost_forget_job "$1"
    command wait "$1" || status=$?
    case $status in
    0 | 129 | 130 | 143) return 0 ;;
    esac
    layercost_complain "a background job failed with status $status. If it may, use wait PID || true."
    return "$status"
}

layercost_forget_job() {
    case $layercost_jobs in
    *":$1 "*) layercost_jobs="${layercost_jobs%%":$1 "*}x: ${layercost_jobs#*":$1 "}" ;;
    esac
}

# The shell's own wait gives 0 with no argument, and with several only the status of the last.
wait() {
    local status=0
    case ${1-} in
    '')
        layercost_await_jobs all || status=$?
        command wait
        ;;
    -*) command wait "$@" || status=$? ;;
    *)
        while [ $# -gt 1 ]; do
            layercost_await_job "$1" || status=$?
            shift
        done
        layercost_forget_job "$1"
        command wait "$1" || status=$?
        ;;
    esac
    return "$status"
}

# layercost_end STATUS: the script's last line.
layercost_end() {
    layercost_await_jobs ended && return "$1"
}
