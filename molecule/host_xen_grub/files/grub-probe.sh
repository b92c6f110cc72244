#!/bin/sh
# In place of grub-probe, which needs a disk. It says that every file lies on ext4, on the first partition.
case $* in
*--target=device*) echo /dev/sda1 ;;
*--target=fs_uuid*) echo 11111111-2222-3333-4444-555555555555 ;;
*--target=fs | *'--target=fs '*) echo ext2 ;;
*--target=partmap*) echo msdos ;;
esac
