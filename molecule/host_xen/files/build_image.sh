#!/bin/sh
# Builds a Debian that boots through its own GRUB. It has no Docker, Xen or KVM, which its apt finds in /srv/packages.
# Usage: build_image.sh IMAGE SUITE MIRROR
set -eu
here=$(dirname "$(readlink -f "$0")")
image=$1
work=$(mktemp -d "$image.XXXXXX")
trap 'rm -rf "$work"' EXIT
chmod 755 "$work"

system=dbus,e2fsprogs,grub-pc,initramfs-tools,iproute2,linux-image-amd64,openssh-server,systemd-sysv,udev,zstd
for_ansible=python3,python3-apt
# The role would install these too, but dpkg is slow under emulation.
tools=containerd,dnsmasq-base,iptables,libvirt-clients,logrotate,polkitd,python3-libvirt,python3-lxml,qemu-utils,xorriso
offered='apparmor docker.io libvirt-daemon-system ovmf qemu-system-x86'
offered="$offered libvirt-daemon-driver-xen qemu-system-xen xen-system-amd64"
[ "$2" = bookworm ] || offered="$offered docker-cli"

# As root it makes every mount of its namespace private. The hooks' $1 is the new system's root.
# shellcheck disable=SC2016
unshare --mount mmdebstrap --variant=apt --include="$system,$for_ansible,$tools" \
    --dpkgopt=force-unsafe-io --dpkgopt='path-exclude=/usr/share/doc/*' --dpkgopt='path-exclude=/usr/share/locale/*' \
    --essential-hook='mkdir -p "$1/etc/initramfs-tools/conf.d"' \
    --essential-hook='echo MODULES=list >"$1/etc/initramfs-tools/conf.d/small"' \
    --customize-hook='chroot "$1" apt-get clean' \
    --customize-hook="chroot \"\$1\" apt-get install --yes --download-only --no-install-recommends $offered" \
    --customize-hook='mkdir "$1/srv/packages" && mv "$1"/var/cache/apt/archives/*.deb "$1/srv/packages"' \
    --customize-hook='cd "$1/srv/packages" && dpkg-scanpackages . >Packages' \
    --customize-hook="chroot \"\$1\" sh -e <'$here/configure.sh'" \
    "$2" "$work/root" "$3"

# One partition, from 1 MiB on.
truncate --size=16G "$work/disk"
echo 'start=2048, bootable' | sfdisk --quiet "$work/disk"
mke2fs -q -t ext4 -L root -E offset=1048576 -d "$work/root" "$work/disk" 16383M

# GRUB's tools must see the disk as the system will, so they run in it.
unshare --net timeout 1800 qemu-system-x86_64 -accel tcg -m 1024 -nographic -no-reboot -nic none \
    -drive "file=$work/disk,format=raw,if=virtio,cache=unsafe" \
    -kernel "$work/root/vmlinuz" -initrd "$work/root/initrd.img" \
    -append 'root=LABEL=root rw console=ttyS0 quiet no_timer_check panic=-1 init=/install_grub' </dev/null >"$work/log"
grep -q 'GRUB is installed' "$work/log" || { cat "$work/log" && exit 1; }
qemu-img convert -f raw -O qcow2 "$work/disk" "$work/disk.qcow2"
mv "$work/disk.qcow2" "$image"
