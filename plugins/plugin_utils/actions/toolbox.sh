# shellcheck shell=dash disable=SC2154
# Puts a toolbox on a host, with the host's own sh and tar.
# Reads: dir (the directory of all toolboxes), family, name (the family and the digest).

# probe: says whether the toolbox's files are missing, and whether its family's link points elsewhere.
probe() {
    if [ -L "$dir" ]; then
        abort "$dir is a symbolic link. Point layercost_state_dir at the disk instead."
    fi
    [ -d "$dir/$name" ] || say missing files
    # shellcheck disable=SC3013
    [ "$dir/$family" -ef "$dir/$name" ] || say outdated link
}

# unpack ARCHIVE SHA256: unpacks and verifies a toolbox, which gets its name only once it is whole.
unpack() {
    local partial="$dir/.partial.$$" by_number=--numeric-owner digest
    must "make $dir" mkdir -p "$dir"
    # A root filesystem holds set-uid programs, which the host's users must not reach.
    chmod 700 "$dir"
    trap 'rm -rf "$partial"' EXIT
    must "make $partial" mkdir -m 755 "$partial"
    # A BusyBox can be built without long options.
    tar -c --numeric-owner -f /dev/null /dev/null 2>/dev/null || by_number=
    must "unpack the toolbox in $dir" tar -x -p ${by_number:+"$by_number"} -f "$1" -C "$partial"
    digest=$(output_of "$partial/.layercost/busybox" sha256sum "$1") ||
        abort "Cannot run the toolbox's programs in $dir. Is it mounted noexec? Set layercost_state_dir. $digest"
    [ "${digest%% *}" = "$2" ] || abort "The toolbox arrived damaged. If that happens again, empty the cache."
    "$partial/.layercost/busybox" sync -f "$partial"
    [ -d "$dir/$name" ] || must "name the toolbox" mv "$partial" "$dir/$name"
}

# activate: makes this toolbox the one of its family that runs use.
activate() {
    must "link $dir/$family" "$dir/$name/.layercost/busybox" ln -sfn "$name" "$dir/$family"
}

# unpack_files ARCHIVE SHA256 DIRECTORY: verifies and unpacks the user's files, with the BusyBox of any toolbox.
unpack_files() {
    local busybox digest partial="$dir/.partial.$$"
    for busybox in "$dir"/*/.layercost/busybox; do :; done
    digest=$(output_of "$busybox" sha256sum "$1")
    [ "${digest%% *}" = "$2" ] || abort "The files arrived damaged, or the host has no toolbox. $digest"
    trap 'rm -rf "$partial"' EXIT
    must "make $partial" mkdir -m 755 "$partial"
    must "unpack the files in $dir" "$busybox" tar -x -f "$1" -C "$partial"
    "$busybox" sync -f "$partial"
    must "make ${3%/*}" mkdir -p "${3%/*}"
    [ -d "$3" ] || must "name the files" mv "$partial" "$3"
}
