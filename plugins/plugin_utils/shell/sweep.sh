# shellcheck shell=dash
# A daemon leaves its process group, and a container outlives a killed engine.
# What they cannot leave is their root directory, in which entry.sh has put a mark.

# sweep SLOT: kills every process that still sees the slot's mark, and waits for it to go.
sweep() {
    local process found=yes tries=0
    while [ "$found" ] && [ $((tries += 1)) -le 2000 ]; do
        found=
        for process in /proc/[0-9]*; do
            if [ -e "$process/root/tmp/.layercost-${1##*/}" ]; then
                kill -KILL "${process#/proc/}" 2>/dev/null
                found=yes
            fi
        done
        [ -z "$found" ] || usleep 2000
    done
}
