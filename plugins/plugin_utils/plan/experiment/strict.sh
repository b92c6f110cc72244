# shellcheck shell=dash
# The checks that strict_shell.py adds to a user's command. They run in the toolbox's sh, which has -e set.

trap 'exit 1' USR2
trap 'layercost_await_jobs ended || exit 1' EXIT
layercost_jobs=
# The shell's options, as each `set` has left them. BusyBox turns -e off in $(...), so $- would not do there.
layercost_options=$-

# layercost_check STATUS: comes after `a && b`, and lets -e end the script if that has failed.
layercost_check() {
    [ "$1" = 0 ] || layercost_complain "a command before && failed with status $1. To test with it, use if."
    return "$1"
}

# layercost_must STATUS: comes after each command of a loop or a block on the left of &&, where sh ignores -e.
layercost_must() {
    [ "$1" != 0 ] || return 0
    layercost_complain "a command before && failed with status $1. If it may, add || true."
    case $layercost_options in
    *e*) exit "$1" ;;
    esac
    return "$1"
}

# layercost_complain MESSAGE: prints the message, unless the script has turned -e off.
layercost_complain() {
    case $layercost_options in
    *e*) echo "layercost: $1" >&2 ;;
    esac
}

# layercost_watch STATUS: comes first in $(...), and ends the whole script if that fails. It keeps $? as it was.
layercost_watch() {
    case $layercost_options in
    *e*)
        set -e
        trap 'layercost_report $?' EXIT
        ;;
    esac
    return "$1"
}

# layercost_report STATUS: ends the whole script if a watched subshell has failed.
# The status 141 (SIGPIPE) is no failure: it only means that the reader of a pipe has stopped reading.
layercost_report() {
    [ "$1" != 0 ] && [ "$1" != 141 ] || return 0
    echo "layercost: a command in \$(...) or in a pipe failed with status $1. If it may, add || true." >&2
    command kill -USR2 $$
}

# layercost_watch_pipe STATUS: comes first in each command of a pipe but the last.
# The variable is set by a caller that starts sh with pipefail.
layercost_watch_pipe() {
    [ -z "${LAYERCOST_HAS_PIPEFAIL-}" ] || return "$1"
    layercost_watch "$1"
}

# layercost_note_job: comes after `command &`, and adds that job to $layercost_jobs.
# A subshell inherits the list, so each job is noted with the shell that may wait for it.
layercost_note_job() {
    local shell rest
    IFS=' ' read -r shell rest </proc/self/stat
    layercost_jobs="$layercost_jobs $shell:$! "
}

# layercost_await_jobs all|ended: waits for all of this shell's background jobs, or only for those that have ended.
# Fails if one of them has failed.
layercost_await_jobs() {
    local shell rest job status=0 IFS=' '
    read -r shell rest </proc/self/stat
    for job in $layercost_jobs; do
        if [ "${job%:*}" = "$shell" ] && { [ "$1" = all ] || ! command kill -0 "${job#*:}" 2>/dev/null; }; then
            layercost_await_job "${job#*:}" || status=$?
        fi
    done
    return "$status"
}

# layercost_await_job PID: waits for a job, and fails if it has. One that was ended by HUP, INT or TERM has not failed.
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

# layercost_forget_job PID: takes a job off $layercost_jobs.
layercost_forget_job() {
    case $layercost_jobs in
    *":$1 "*) layercost_jobs="${layercost_jobs%%":$1 "*}x: ${layercost_jobs#*":$1 "}" ;;
    esac
}

# wait [PID...]: replaces the shell's wait, which gives 0 with no argument, and with several only the last one's status.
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

# kill ARGUMENT...: replaces the shell's kill. It records the arguments in the file $LAYERCOST_KILLED, so that the
# caller can give those processes time to end.
kill() {
    [ "${1-}" = -0 ] || printf ' %s ' "$@" 2>/dev/null >>"${LAYERCOST_KILLED:-/dev/null}" || :
    command kill "$@"
}

# layercost_end STATUS: the script's last line, for a script that has set a trap of its own on EXIT.
layercost_end() {
    layercost_await_jobs ended && return "$1"
}
