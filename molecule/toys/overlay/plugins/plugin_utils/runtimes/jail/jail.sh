# shellcheck shell=dash
# The jail's directory on a host. The role puts the file `version` there, and each trial leaves the file `used`.

# observe_jail DIRECTORY
observe_jail() {
    require "$1/version"
    say_file jail.version "$1/version"
}

# forget_use DIRECTORY
forget_use() {
    [ -e "$1/used" ] || return 0
    [ "${check_mode-}" ] || rm "$1/used"
    say changed "$1/used"
}
