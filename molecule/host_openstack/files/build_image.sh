#!/bin/sh
# Builds a guest image like Debian's cloud image: one disk that boots through GRUB, with cloud-init and Docker.
# Usage: build_image.sh IMAGE MIRROR
set -eu
here=$(dirname "$(readlink -f "$0")")
work=$(mktemp -d "$1.XXXXXX")
trap 'rm -rf --one-file-system "$work"' EXIT
chmod 755 "$work"

boot=grub-pc-bin,grub2-common,initramfs-tools,linux-image-cloud-amd64,zstd
system=ca-certificates,dbus,e2fsprogs,iproute2,iptables,openssh-server,sudo,systemd-resolved,systemd-sysv,udev
cloud=fdisk,cloud-guest-utils,cloud-init
for_the_lab=docker-cli,docker.io,python3-requests

# mmdebstrap gives the package scripts a read-only /proc. The hooks' $1 is the new system's root.
# shellcheck disable=SC2016
unshare --mount --pid --fork --kill-child --mount-proc mmdebstrap --variant=apt \
    --include="$boot,$system,$cloud,$for_the_lab" --keyring=/usr/share/keyrings/debian-archive-keyring.gpg \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --dpkgopt='path-exclude=/usr/share/man/*' \
    --essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
    --essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
    --customize-hook="unshare --net chroot \"\$1\" sh -e <'$here/configure_image.sh'" \
    trixie "$work/root" "$2"
rm -f "$work"/root/etc/apt/apt.conf.d/*mmdebstrap* "$work/root/etc/apt/sources.list"

# One partition, from 1 MiB on.
truncate --size=2G "$work/disk"
echo 'start=2048, bootable' | sfdisk --quiet "$work/disk"
mke2fs -q -t ext4 -L root -E offset=1048576,lazy_itable_init=0 -d "$work/root" "$work/disk" 2047M

# GRUB's first stage goes before the partition table, and expects its core in the next sector.
dd if="$work/root/boot/grub/i386-pc/boot.img" of="$work/disk" bs=440 count=1 conv=notrunc status=none
dd if="$work/root/boot/grub/i386-pc/core.img" of="$work/disk" bs=512 seek=1 conv=notrunc status=none
qemu-img convert -f raw -O qcow2 "$work/disk" "$work/disk.qcow2"
mv "$work/disk.qcow2" "$1"
