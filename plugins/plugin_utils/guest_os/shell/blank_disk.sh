# shellcheck shell=sh disable=SC2154
# Formats the data disk from inside the guest, where the host cannot do that. Such a disk has no serial number, and its
# device name can change from boot to boot, so it is recognized by its content.

writable_disks() {
    for entry in /sys/block/sd* /sys/block/vd* /sys/block/xvd*; do
        if [ -b "/dev/${entry##*/}" ] && [ "$(cat "$entry/ro" "$entry/removable" | tr -d '\n')" = 00 ]; then
            echo "/dev/${entry##*/}"
        fi
    done
}

# disks_that TEST: prints each writable disk for which the function TEST succeeds.
disks_that() {
    for disk in $(writable_disks); do
        ! "$1" "$disk" || echo "$disk"
    done
}

# Whether the disk has the data disk's label. It is read from ext4's superblock, because not every system has findfs.
has_label() { [ "$(dd if="$1" bs=8 skip=143 count=2 2>/dev/null | tr -d '\000')" = "$label" ]; }

# Whether the disk's first MiB is all zeros.
starts_blank() { [ "$(dd if="$1" bs=65536 count=16 2>/dev/null | tr -d '\000' | wc -c)" -eq 0 ]; }

# Whether the whole disk is zeros. cmp reports EOF only if it has read all of it and found no difference.
is_blank() { LC_ALL=C cmp "$1" /dev/zero 2>&1 | grep -q "EOF on .*$1"; }

sees_data_disk() { [ -n "$(disks_that has_label)$(disks_that starts_blank)" ]; }

# Makes the same filesystem as the module guest_disks does on a Linux host, so that guests of all hypervisors compare.
make_filesystem() {
    features=none,sparse_super,large_file,filetype,resize_inode,dir_index,ext_attr
    features=$features,has_journal,extent,huge_file,flex_bg,64bit,dir_nlink,extra_isize
    # e2fsprogs 1.42, as in CentOS 7, lacks metadata_csum, so a dry run tests for it.
    ! mke2fs -n -q -F -O metadata_csum "$1" >/dev/null 2>&1 || features=$features,metadata_csum
    mke2fs -q -F -L "$label" -b 4096 -I 256 -i 16384 -m 0 -O "$features" \
        -E nodiscard,lazy_itable_init=0,lazy_journal_init=0 "$1"
}

# Formats the one disk that is entirely blank, unless a disk already has the label. Fails if none or several are blank.
format_data_disk() {
    wait_for 120 sees_data_disk ||
        fail "No disk is blank or has the label $label, so none was formatted. The guest sees: $(writable_disks | xargs)."
    [ -z "$(disks_that has_label)" ] || return 0
    for program in cmp mke2fs; do
        has $program || fail "The image has no $program, which it needs to format its data disk. Add it to the image."
    done
    echo "Reading the data disk to its end, to be sure that it is blank."
    # shellcheck disable=SC2046
    set -- $(disks_that is_blank)
    [ $# -gt 0 ] || fail "Every disk holds data, so none was formatted. The data disk must be all zeros."
    [ $# -eq 1 ] || fail "Any of $* could be the data disk, so none was formatted. Take the other blank disks away."
    make_filesystem "$1" || fail "Cannot make a filesystem on the data disk, $1."
}
