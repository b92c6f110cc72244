# shellcheck shell=dash
# Whether a host may hold something of a Docker role's. A bad argument counts as yes, so that the role gets to refuse it.

possible() {
    say possible yes
    finish
}

# look_at_directory PATH
look_at_directory() {
    if [ "${1#/}" = "$1" ] || [ -e "$1" ] || [ -L "$1" ]; then
        possible
    fi
}

# look_at_engine DOCKER_HOST LABEL
look_at_engine() {
    local kind found
    case $1 in
    unix:///*) [ -e "${1#unix://}" ] || return 0 ;;
    esac
    for kind in 'volume ls' 'network ls' 'ps --all'; do
        # shellcheck disable=SC2086
        found=$(docker --host "$1" $kind --quiet --filter "label=$2" 2>/dev/null) || possible
        [ -z "$found" ] || possible
    done
}
