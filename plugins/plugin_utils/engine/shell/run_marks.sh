# shellcheck shell=dash disable=SC2154
# The marks by which a host knows the runs that use it. A mark is a symbolic link, whose text the controller chooses.
# They lie with the toolboxes, so that they outlast a reboot, and go with a teardown.
# Reads: toolbox_dir.

# mark_run KEY TEXT: makes or renews a mark.
mark_run() {
    must "mark the run in $toolbox_dir" ln -sfn "$2" "$toolbox_dir/.run-$1"
}

# unmark_run KEY: removes a mark.
unmark_run() {
    rm -f "$toolbox_dir/.run-$1"
}

# list_runs: says the text of each mark as the fact run.KEY.
list_runs() {
    local link
    for link in "$toolbox_dir"/.run-*; do
        if [ -L "$link" ]; then
            say "run.${link##*/.run-}" "$(readlink "$link")"
        fi
    done
}
