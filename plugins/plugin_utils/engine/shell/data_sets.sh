# shellcheck shell=dash
# Checks and removes the data sets that are loaded on a target.

# require_data DIRECTORY: if the data set is missing, says so and ends the script, so that the controller can load it.
require_data() {
    if [ -d "$1" ]; then
        return 0
    fi
    say unloaded yes
    finish
}

# require_room DIRECTORY BYTES: fails unless the directory's filesystem has that much free space.
require_room() {
    local free
    free=$(($(stat -f -c '%a * %S' "$1")))
    [ "$free" -ge "$2" ] ||
        fail "Too little disk: the data set and its copies need $(($2 >> 20)) MiB, and $1 has $((free >> 20)) MiB free."
}

# drop_data DIRECTORY: deletes a data set. It is renamed first, so that a half-deleted one never passes for whole.
drop_data() {
    if [ -d "$1" ]; then
        { rm -rf "$1.dropped" && mv "$1" "$1.dropped" && rm -rf "$1.dropped" && sync; } ||
            fail "Cannot remove the data set $1."
    fi
}
