# shellcheck shell=dash
# The data sets that a target has loaded.

# require_data DIRECTORY: ends the script, so that the controller can have it loaded.
require_data() {
    [ ! -d "$1" ] || return 0
    say unloaded yes
    finish
}

# require_room DIRECTORY BYTES
require_room() {
    local free
    free=$(($(stat -f -c '%a * %S' "$1")))
    [ "$free" -ge "$2" ] ||
        fail "Too little disk: the data set and its copies need $(($2 >> 20)) MiB, and $1 has $((free >> 20)) MiB free."
}

# drop_data DIRECTORY: half of one must never pass for a data set.
drop_data() {
    [ ! -d "$1" ] || { rm -rf "$1.dropped" && mv "$1" "$1.dropped" && rm -rf "$1.dropped" && sync; } ||
        fail "Cannot remove the data set $1."
}
