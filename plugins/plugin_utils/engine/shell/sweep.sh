# shellcheck shell=dash
# Finds and kills all that a trial's process has started. A daemon leaves its process group, and a container outlives a
# killed engine. But neither can leave its root directory, in which entry.sh has put a file as a mark.

# sweep SLOT: kills every process that still sees the slot's mark, and waits for it to go.
sweep() {
    local mark tries=0
    while [ $((tries += 1)) -le 2000 ]; do
        for mark in /proc/[0-9]*/root/tmp/".layercost-${1##*/}"; do
            mark=${mark#/proc/}
            # A pattern that matches nothing stays as it is.
            if [ "${mark%%/*}" = '[0-9]*' ]; then
                return 0
            fi
            kill -KILL "${mark%%/*}" 2>/dev/null
        done
        usleep 2000
    done
}
