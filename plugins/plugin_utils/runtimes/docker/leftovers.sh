# shellcheck shell=dash
# Finds out whether a host may still hold something that a Docker role made.
# A bad argument counts as yes, so that the role runs and can refuse it.

# possible: says that there may be leftovers, and ends the script.
possible() {
    say possible yes
    finish
}

# look_at_directory PATH: there may be leftovers if the path exists, or is not absolute.
look_at_directory() {
    if [ "${1#/}" = "$1" ] || [ -e "$1" ] || [ -L "$1" ]; then
        possible
    fi
}

# look_at_engine DOCKER_HOST LABEL: there may be leftovers if a volume, network or container has the label, or if the
# daemon cannot be asked. A Unix socket that does not exist means that there is no daemon.
look_at_engine() {
    local listing found
    case $1 in
    unix:///*) [ -e "${1#unix://}" ] || return 0 ;;
    esac
    for listing in 'volume ls' 'network ls' 'ps --all'; do
        # shellcheck disable=SC2086
        found=$(docker --host "$1" $listing --quiet --filter "label=$2" 2>/dev/null) || possible
        if [ "$found" ]; then
            possible
        fi
    done
}
