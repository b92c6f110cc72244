# shellcheck shell=sh disable=SC2154
# Where the host cannot make the data disk's filesystem, the guest does. Such a disk has no serial number, and its name
# can change from boot to boot, so it is told by its content.

writable_disks() {
    for entry in /sys/block/sd* /sys/block/vd* /sys/block/xvd*; do
        if [ -b "/dev/${entry##*/}" ] && [ "$(cat "$entry/ro" "$entry/removable" | tr -d '\n')" = 00 ]; then
            echo "/dev/${entry##*/}"
        fi
    done
}

# disks_that TEST
disks_that() {
    for disk in $(writable_disks); do
        ! "$1" "$disk" || echo "$disk"
    done
}

# Read from ext4's superblock, because not every system has findfs.
has_label() { [ "$(dd if="$1" bs=8 skip=143 count=2 2>/dev/null | tr -d '\000')" = "$label" ]; }

starts_blank() { [ "$(dd if="$1" bs=65536 count=16 2>/dev/null | tr -d '\000' | wc -c)" -eq 0 ]; }

# cmp says this only if it has read the whole disk and met nothing but zeros.
is_blank() { LC_ALL=C cmp "$1" /dev/zero 2>&1 | grep -q "EOF on .*$1"; }

sees_data_disk() { [ -n "$(disks_that has_label)$(disks_that starts_blank)" ]; }

# The filesystem that the module guest_disks makes on a Linux host, so that guests of all hypervisors compare.
make_filesystem() {
    features=none,sparse_super,large_file,filetype,resize_inode,dir_index,ext_attr
    features=$features,has_journal,extent,huge_file,flex_bg,64bit,dir_nlink,extra_isize
    # e2fsprogs 1.42, as in CentOS 7, lacks this one.
    ! mke2fs -n -q -F -O metadata_csum "$1" >/dev/null 2>&1 || features=$features,metadata_csum
    mke2fs -q -F -L "$label" -b 4096 -I 256 -i 16384 -m 0 -O "$features" \
        -E nodiscard,lazy_itable_init=0,lazy_journal_init=0 "$1"
}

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
