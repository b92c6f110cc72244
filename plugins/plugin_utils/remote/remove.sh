# shellcheck shell=dash
# Deletes a directory of the lab's, and nothing that a link or a mount in it leads to.

# refuse_to_follow DIRECTORY: aborts if it is a symbolic link or no directory, or if anything is mounted in it.
refuse_to_follow() {
    local real point rest
    if [ -L "$1" ]; then
        abort "Refusing to delete $1: it is a symbolic link."
    fi
    real=$(cd "$1" && pwd -P) || abort "Refusing to delete $1: it is not a directory."
    # shellcheck disable=SC2034
    while read -r rest point rest; do
        case $point in
        # /proc/mounts writes a space as \040.
        *\\*) point=$(printf '%b' "$(printf '%s' "$point" | sed 's/\\/\\0/g')") ;;
        esac
        case $point/ in
        "$real"/*) abort "Refusing to delete $1: something is mounted at $point." ;;
        esac
    done </proc/mounts
}

# remove_lab_dir DIRECTORY: deletes it, if it exists, and aborts unless its name has the lab's prefix. If $check_mode is
# set, it only says that it would.
remove_lab_dir() {
    [ -e "$1" ] || [ -L "$1" ] || return 0
    case ${1##*/} in
    layercost-?*) ;;
    *) abort "Refusing to delete $1: its name lacks the prefix layercost-." ;;
    esac
    refuse_to_follow "$1"
    [ "${check_mode-}" ] || must "delete $1" rm -rf "$1"
    say changed "$1"
    if [ -z "${check_mode-}" ] && [ "${1%/*}" = /var/lib/layercost ]; then
        rmdir /var/lib/layercost 2>/dev/null || :
    fi
}
